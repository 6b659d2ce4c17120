"""Figures to files. No Qt."""
