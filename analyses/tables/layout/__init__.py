"""The second stage of reading: text becomes a header and rows of cells."""
