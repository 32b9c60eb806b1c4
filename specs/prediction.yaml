# yaml-language-server: $schema=glmspec.schema.json
# Predicting new cases as well as possible: selection by cross-validation.
# Copy this file next to your data as analysis.yaml, and put in your own file and column names.

title: Predicting disease

data:
  study: study.csv                    # cases whose outcome is known
  applicants: new_cases.csv           # cases to predict, with the same columns

models:
  risk:
    data: study
    response: disease
    family: binomial
    candidates: [age, sex, smoking, baseline]
    selection:
      criterion: cv                   # scores each model on rows that it was not fitted to
      search: forward
      # stability: 200                # shows how much of the choice is chance
    predict:
      new: {data: applicants}         # written to output/predictions/risk-new.csv
