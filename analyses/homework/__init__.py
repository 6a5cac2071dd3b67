"""A straight-line exercise for a whole class: each student's numbers, what a hand-in earns, and class lists."""
