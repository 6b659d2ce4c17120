"""Tests, which mirror the two packages."""
