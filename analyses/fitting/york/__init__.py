"""York's line: the straight line through points that are uncertain in both x and y."""
