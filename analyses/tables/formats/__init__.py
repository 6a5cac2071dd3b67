"""The first stage of reading: a file's bytes become text, or typed columns."""
