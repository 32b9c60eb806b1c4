# yaml-language-server: $schema=glmspec.schema.json
# Events counted over different times, areas or populations: a model of rates.
# Copy this file next to your data as analysis.yaml, and put in your own file and column names.

title: Infections per year at risk

data: study.csv

models:
  rate:
    response: infections
    family: poisson
    exposure: years                   # how long each row was observed; it must be above 0
    covariates: [treatment, age]
    predict:
      in_one_year:
        at:
          - {treatment: control, age: 50, years: 1}
          - {treatment: high, age: 50, years: 1}
