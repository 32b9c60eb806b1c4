# yaml-language-server: $schema=glmspec.schema.json
# Whether categories go together: chi-squared, Fisher's and Mantel-Haenszel tests, and log-linear models.
# Copy this file next to your data as analysis.yaml, and put in your own file and column names.

title: Sex, disease and smoking

data: study.csv

tables:
  sex_and_disease:
    factors: [sex, disease]
    # count: n                        # if each row stands for several cases
  within_smoking_groups:
    factors: [sex, disease, smoking]  # the last one forms the strata
    selection: bic                    # finds the associations that are needed
