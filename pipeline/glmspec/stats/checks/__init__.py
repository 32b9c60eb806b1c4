"""Checks on a fitted model, and the numbers behind its figures."""
