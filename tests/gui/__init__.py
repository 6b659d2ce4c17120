"""Tests of pac_gui."""
