"""What a fit for each group says of itself: sentences, a table, steps and scripts."""
