"""What can be downloaded: CSV, and scripts that reproduce a fit."""
