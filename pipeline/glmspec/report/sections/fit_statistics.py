"""The numbers that describe a whole fit, each with a word on how to read it."""

from __future__ import annotations

from glmspec.report.document import Block, Column, Row, Table
from glmspec.report.sections.cells import cell, stub
from glmspec.report.sections.fitted import Fitted

FIXED_DISPERSION = ("binomial", "poisson", "negative_binomial")


def fit_statistics(model: Fitted) -> list[Block]:
    say, numbers, result = model.context.say, model.context.numbers, model.result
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
    rows = [
        Row([say(f"fit.{key}.name"), cell(write, values[key]), say(f"fit.{key}.meaning")])
        for key, write in formats.items()
        if values.get(key) is not None
    ]
    columns = [stub(say("heads.statistic")), Column(say("heads.value")), stub(say("heads.meaning"))]
    return [Table(f"{model.id}-fit", say("fit.caption"), columns, rows)]
