"""What pages and API share: ways of looking, and refusals and downloads as responses."""
