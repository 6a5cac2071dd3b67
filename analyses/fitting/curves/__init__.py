"""Curves that are not a sum of terms, fitted by least squares in steps."""
