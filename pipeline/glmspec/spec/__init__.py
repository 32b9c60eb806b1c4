"""The spec: YAML in, checked and normalised settings out. Nothing here imports NumPy."""

from glmspec.spec.analysis import ContingencyTable, Report, Spec, Summary
from glmspec.spec.loading import LoadedSpec, load_spec
from glmspec.spec.model import Cluster, Model, Prediction, Test
from glmspec.spec.selection import FoldColumn, FoldGroups, NewSample, Selection
from glmspec.spec.source import ColumnSpec, Join, Source, Wide

__all__ = [
    "Cluster",
    "ColumnSpec",
    "ContingencyTable",
    "FoldColumn",
    "FoldGroups",
    "Join",
    "LoadedSpec",
    "Model",
    "NewSample",
    "Prediction",
    "Report",
    "Selection",
    "Source",
    "Spec",
    "Summary",
    "Test",
    "Wide",
    "load_spec",
]
