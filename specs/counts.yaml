# yaml-language-server: $schema=glmspec.schema.json
# Counts, such as animals on a plot or visits to a doctor: Poisson against negative binomial regression.
# Copy this file next to your data as analysis.yaml, and put in your own file and column names.

title: Visits to the doctor

data: study.csv

models:
  poisson: &visits                    # &visits lets the next model copy these keys
    response: visits
    family: poisson
    covariates: [smoking, age, sex]
  negative_binomial:                  # allows the counts to vary more, as they usually do
    <<: *visits
    family: negative_binomial

comparisons:
  which_family: [poisson, negative_binomial]
