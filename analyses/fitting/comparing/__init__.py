"""Judging models beside one another: AIC and BIC, each predictor's overall test, and what a block of them adds."""
