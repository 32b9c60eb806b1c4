"""Finding the maximum of a likelihood, or proving that there is none."""
