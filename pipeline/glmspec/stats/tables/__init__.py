"""Contingency tables, log-linear models and descriptive statistics. A table is an array with one axis per factor."""
