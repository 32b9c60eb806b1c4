# yaml-language-server: $schema=glmspec.schema.json
# An outcome that happens or doesn't, in a cohort, case-control study or survey: logistic regression.
# Copy this file next to your data as analysis.yaml, and put in your own file and column names.

title: Smoking and disease

data:
  study:
    path: study.csv
    columns:
      smoking: {levels: [never, former, current]}   # the others are compared with the first
      age: {label: Age, unit: years, per: 10}       # report the effect of 10 years

summaries:
  participants: {columns: [smoking, age, sex], by: disease}

models:
  risk:
    response: disease
    family: binomial
    event: "yes"                      # the value that counts as the event
    covariates: [smoking, age, sex]   # your exposure, and what you adjust for
    # method: firth                   # if events are few, or a group has none
    tests:
      any_effect: {drop: smoking}
