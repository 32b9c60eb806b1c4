# yaml-language-server: $schema=glmspec.schema.json
# Rows that belong together, such as patients of one clinic or repeated visits: clustered standard errors.
# Copy this file next to your data as analysis.yaml, and put in your own file and column names.

title: Treatment effect across clinics

data: study.csv

models:
  growth:
    response: growth
    family: gaussian
    covariates: [treatment, baseline]
    standard_errors: {cluster: clinic}   # dependable with about 40 clusters or more
    tests:
      any_difference: {drop: treatment}
