# yaml-language-server: $schema=glmspec.schema.json
# Several possible explanations and few rows, as in field ecology: all subsets, ranked and averaged.
# Copy this file next to your data as analysis.yaml, and put in your own file and column names.

title: What explains growth?

data: study.csv

models:
  growth:
    response: growth
    family: gaussian
    candidates: [baseline, age, age^2, sex, treatment]   # age^2 can enter only with age
    selection:
      criterion: aicc                 # AIC, corrected for small samples
      keep: all                       # rank every model, and average over them
