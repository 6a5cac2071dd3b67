"""What pages and API share: request options in, refusals and downloads out."""
