"""Rows that sum up other rows. The figures are the evidence; a row's label and place only say how much is needed."""
