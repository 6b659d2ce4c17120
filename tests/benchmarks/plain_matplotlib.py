"""The default stage as an author would draw it by hand: `python plain_matplotlib.py FILE M`."""

import sys

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Rectangle

path, m = sys.argv[1], int(sys.argv[2])
plt.rcParams.update({"font.size": 9, "pdf.fonttype": 42, "mathtext.fontset": "stix"})
x, y = np.random.default_rng(1).normal([[0.45], [0.52]], 0.2, (2, m))
inside = (x >= 0.2) & (x <= 0.8) & (y >= 0.22) & (y <= 0.76)
figure, axes = plt.subplots(figsize=(3.15, 3.3), dpi=300)
grid = np.linspace(0, 1, 256)
height = np.exp(-((grid - 0.45) ** 2 + (grid[:, None] - 0.52) ** 2) / 0.08)
axes.contourf(grid, grid, height, 20, cmap="Greys", vmax=3)
axes.set(xlim=(0, 1), ylim=(0, 1), aspect=1, title="Learning a rectangle")
strips = [
    (0.2, 0.71, 0.6, 0.05),
    (0.71, 0.22, 0.09, 0.54),
    (0.2, 0.22, 0.6, 0.07),
    (0.2, 0.22, 0.05, 0.54),
]
for number, (left, bottom, width, tall) in enumerate(strips, 1):
    axes.add_patch(Rectangle((left, bottom), width, tall, color="teal", alpha=0.25))
    axes.text(
        *[(0.45, 0.79), (0.82, 0.48), (0.45, 0.15), (0.05, 0.48)][number - 1], f"$T_{number}$ ✓"
    )
axes.add_patch(Rectangle((0.2, 0.22), 0.6, 0.54, fill=False, hatch="////"))
learned = axes.add_patch(Rectangle((0, 0), 0, 0, facecolor="white", edgecolor="C0", linestyle="--"))
axes.text(0.82, 0.78, "$R$")
name = axes.text(0, 0, "$R'$")
plus, minus = (axes.plot([], [], style, ms=4)[0] for style in ("+C0", "_k"))


def show(count):
    xs, ys, own = x[:count], y[:count], inside[:count]
    plus.set_data(xs[own], ys[own])
    minus.set_data(xs[~own], ys[~own])
    if own.any():
        learned.set_bounds(xs[own].min(), ys[own].min(), np.ptp(xs[own]), np.ptp(ys[own]))
        name.set_position((xs[own].min() + 0.02, ys[own].max() - 0.06))
    return plus, minus, learned, name


if path.endswith(".gif"):
    from matplotlib.animation import FuncAnimation

    FuncAnimation(figure, show, m + 1, blit=True).save(path, writer="pillow", fps=12)
else:
    show(m)
    figure.savefig(path)
