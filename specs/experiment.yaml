# yaml-language-server: $schema=glmspec.schema.json
# A measurement under several treatments, in blocks and with a baseline: ANOVA and ANCOVA.
# Copy this file next to your data as analysis.yaml, and put in your own file and column names.

title: Growth under three treatments

data:
  study:
    path: study.csv
    columns:
      treatment: {reference: control}
      block: {type: category}         # its numbers are only names
      growth: {label: Growth, unit: cm}

models:
  growth:
    response: growth
    family: gaussian
    covariates: [treatment, block, baseline]   # treatment*sex would let the effect differ by sex
    tests:
      any_difference: {drop: treatment}
      which_differ: {pairwise: treatment}      # every pair, with Tukey's adjustment
