# yaml-language-server: $schema=glmspec.schema.json
# Positive, skewed amounts, such as costs, times or concentrations: gamma regression.
# Copy this file next to your data as analysis.yaml, and put in your own file and column names.

title: Cost of care

data:
  study:
    path: study.csv
    columns:
      cost: {label: Cost, unit: EUR}

models:
  cost:
    response: cost
    family: gamma                     # tweedie if some amounts are exactly 0
    link: log                         # effects multiply the mean
    covariates:
      - treatment
      - spline(age, 3)                # a smooth curve instead of a straight line
