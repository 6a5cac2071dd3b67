"""A fit read backwards, from a measured signal to x."""
