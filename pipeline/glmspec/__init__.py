"""Generalised linear models from a short YAML file to a finished report."""
