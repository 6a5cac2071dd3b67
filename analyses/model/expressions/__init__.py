"""Expressions over columns. One tree gives the values, the derivative, the inverse and every written form."""
