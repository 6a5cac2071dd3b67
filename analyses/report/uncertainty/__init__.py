"""What a fit to measurements with uncertainties says of itself."""
