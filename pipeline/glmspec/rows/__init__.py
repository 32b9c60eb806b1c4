"""Rows in blocks, and the ways to run work over them."""
