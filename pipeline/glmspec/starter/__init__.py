"""`glmspec init`: a first, commented spec for a data file."""

from glmspec.starter.write import Starter, write_starter

__all__ = ["Starter", "write_starter"]
