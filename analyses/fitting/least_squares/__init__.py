"""The least-squares family: solved exactly by hand, and again by statsmodels. It starts at `fit.py`."""
