"""Files in and out of a window: opening, saving, recovering and exporting."""
