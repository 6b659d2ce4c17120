"""Benchmarks. They are not tests: pytest collects none of these files."""
