"""Comparisons in words and steps, the side-by-side table, and their scripts."""
