"""A fit in words: its equation, its sentences, and the names and rows of its tables."""
