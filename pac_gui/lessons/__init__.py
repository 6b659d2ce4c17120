"""Lessons: their files, the numbers beside their formulas, and the layout of a slide. No Qt."""
