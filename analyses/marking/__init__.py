"""Marks a student's own working of a straight line, by the formulas that the derivation prints."""
