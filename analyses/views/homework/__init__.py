"""The pages of a homework."""
