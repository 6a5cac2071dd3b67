"""Putting a fit to use on many rows, and looking at columns before any fit."""
