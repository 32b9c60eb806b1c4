# yaml-language-server: $schema=glmspec.schema.json
# So many out of so many, such as insects killed at each dose: binomial regression with trials.
# Copy this file next to your data as analysis.yaml, and put in your own file and column names.

title: Mortality by dose

data: study.csv

models:
  mortality:
    response: dead                    # the number of events in each row
    trials: exposed                   # out of how many
    family: binomial
    link: probit                      # or logit, which gives odds ratios
    covariates: [log(dose)]           # doses must be above 0
    predict:
      doses:
        at: [{dose: 1, exposed: 20}, {dose: 4, exposed: 20}]
