"""The last stage of reading: columns of cells become numbers, dates or text."""
