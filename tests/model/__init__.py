"""Tests of pac_model."""
