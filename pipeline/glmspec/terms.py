"""The terms of a model, as both the spec and the statistics see them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Transform = Literal["none", "log", "sqrt", "power", "poly", "spline"]


@dataclass(frozen=True)
class Factor:
    """One column, perhaps transformed. `degree` is the power, the polynomial's degree or the spline's df."""

    column: str
    transform: Transform = "none"
    degree: int = 1

    @property
    def name(self) -> str:
        if self.transform == "none":
            return self.column
        if self.transform == "power":
            return f"{self.column}^{self.degree}"
        if self.transform in ("poly", "spline"):
            return f"{self.transform}({self.column}, {self.degree})"
        return f"{self.transform}({self.column})"

    def covers(self, other: Factor) -> bool:
        """Whether `other` is this factor or a lower power of its column."""
        is_lower_power = (
            self.transform == "power"
            and other.column == self.column
            and other.transform in ("none", "power")
            and other.degree < self.degree
        )
        return other == self or is_lower_power


@dataclass(frozen=True)
class Term:
    """A factor or an interaction, with its parts in the order written."""

    factors: tuple[Factor, ...]

    @classmethod
    def of(cls, *columns: str) -> Term:
        return cls(tuple(Factor(column) for column in columns))

    @property
    def name(self) -> str:
        return ":".join(factor.name for factor in self.factors)

    @property
    def parts(self) -> frozenset[Factor]:
        """What makes two terms the same: `a:b` is `b:a`."""
        return frozenset(self.factors)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(factor.column for factor in self.factors))

    def contains(self, other: Term) -> bool:
        return other.parts < self.parts

    def needs(self, other: Term) -> bool:
        """Whether selection must keep `other` while this term is in."""
        if len(self.factors) == len(other.factors) == 1:
            return self != other and self.factors[0].covers(other.factors[0])
        return self.contains(other)
