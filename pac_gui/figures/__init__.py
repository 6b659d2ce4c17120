"""What to draw and what to call it, decided once for the screen and every file. No Qt."""

FIGURES = {
    "stage": "Stage",
    "error": "Error against m",
    "runs": "Many runs",
    "failure": "Chance of failure",
    "by-m": "Risk against m",
    "by-k": "Risk against k",
    "labellings": "Every labelling",
    "growth": "Growth of labellings",
    "sample-size": "Sample size",
    "inequality": "1 + x ≤ eˣ",
}
