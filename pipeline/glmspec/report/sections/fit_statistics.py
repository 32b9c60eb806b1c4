"""The numbers that describe a whole fit, each with a word on how to read it."""

from __future__ import annotations

from glmspec.report.document import Block, Cell, Column, Row, Table
from glmspec.report.number_format import ABSENT
from glmspec.report.sections.cells import cell, stub
from glmspec.report.sections.fitted import Fitted

FIXED_DISPERSION = ("binomial", "poisson", "negative_binomial")


def statistics_of(model: Fitted) -> dict[str, Cell]:
    numbers, result = model.context.numbers, model.result
    values = result | (result.get("diagnostics") or {})
    values["overdispersion"] = (result.get("overdispersion") or {}).get("ratio")
    values["max_gvif"] = max((v for v in (values.get("gvif") or {}).values() if v is not None), default=None)
    if result["family"] in FIXED_DISPERSION:
        values["dispersion"] = None
    formats = {
        **dict.fromkeys(("n", "df_residual"), numbers.count),
        **dict.fromkeys(("r_squared", "adjusted_r_squared", "auc", "brier"), numbers.number),
        **dict.fromkeys(("deviance", "null_deviance", "pearson_chi2"), lambda value: numbers.number(value, 4)),
        **dict.fromkeys(("dispersion", "sigma2_ml", "overdispersion", "theta", "power"), numbers.number),
        **dict.fromkeys(("log_likelihood", "aic", "aicc", "bic"), numbers.statistic),
        **dict.fromkeys(("max_leverage", "max_cooks_distance", "max_gvif"), numbers.number),
    }
    return {key: cell(write, values[key]) for key, write in formats.items() if values.get(key) is not None}


def fit_statistics(model: Fitted) -> list[Block]:
    say = model.context.say
    rows = [
        Row([say(f"fit.{key}.name"), value, say(f"fit.{key}.meaning")]) for key, value in statistics_of(model).items()
    ]
    columns = [stub(say("heads.statistic")), Column(say("heads.value")), stub(say("heads.meaning"))]
    return [Table(f"{model.id}-fit", say("fit.caption"), columns, rows)]


def fit_side_by_side(id: str, models: dict[str, Fitted]) -> Table:
    say, each = next(iter(models.values())).context.say, [statistics_of(model) for model in models.values()]
    keys = dict.fromkeys(key for statistics in each for key in statistics)
    rows = [Row([say(f"fit.{key}.name"), *(statistics.get(key, ABSENT) for statistics in each)]) for key in keys]
    return Table(f"{id}-fit", say("fit.caption"), [stub(say("heads.statistic")), *map(Column, models)], rows)
