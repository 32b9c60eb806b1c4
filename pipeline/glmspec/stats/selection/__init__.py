"""Choosing among candidate terms. Criteria and searches meet only through `criterion.Criterion`."""
