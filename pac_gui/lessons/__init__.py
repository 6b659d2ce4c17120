"""Lessons: their files, their words and numbers, and the layout and motion of a slide. No Qt."""
