"""The statistics, usable without a spec: row blocks in, dataclasses out.

frame = Frame({"x": x}, np.arange(len(x)))
model = Model(Sample.of(Rows.of(frame, y)), Design.of([Term.of("x")], levels={}), likelihood_of("poisson"))
fit = fit_model(model)
fit.coefficients, fit.information(), fit.information(observed=True)
"""

from glmspec.rows.table import Frame
from glmspec.stats.design import Design
from glmspec.stats.fit import Fit, Model
from glmspec.stats.likelihood import likelihood_of
from glmspec.stats.sample import Rows, Sample
from glmspec.stats.solver.maximum import fit_model
from glmspec.terms import Factor, Term

__all__ = ["Design", "Factor", "Fit", "Frame", "Model", "Rows", "Sample", "Term", "fit_model", "likelihood_of"]
