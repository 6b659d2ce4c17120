"""Presenting: the hall's display, the lecturer's own, and what is drawn over a slide."""
