"""A model fitted to each level of a column, or to each of several y, and the test of whether the fits differ."""
