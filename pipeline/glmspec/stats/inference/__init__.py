"""Standard errors, intervals, tests and predictions for a fitted model."""
