"""Measurements with uncertainties: their weights and bars, χ², and what follows from a fit to them."""
