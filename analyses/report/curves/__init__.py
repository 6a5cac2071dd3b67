"""What a fitted curve says of itself."""
