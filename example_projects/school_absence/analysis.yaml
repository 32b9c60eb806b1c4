title: Days absent from school
description: >
  Absences of 146 children in rural New South Wales vary far more than Poisson counts
  do. Three models show what that does to the conclusions. Data from Quine, in Aitkin
  (1978).

data:
  pupils:
    path: pupils.csv
    columns:
      Days: {label: Absence, unit: days}
      Eth: {label: Ethnic background, recode: {A: Aboriginal, N: non-Aboriginal}}
      Sex: {label: Sex, recode: {F: female, M: male}}
      Age: {label: Year group, recode: {F0: primary, F1: form 1, F2: form 2, F3: form 3}, reference: primary}
      Lrn: {label: Learner status, recode: {AL: average, SL: slow}}

models:
  poisson: &counts
    description: The usual model for counts. It takes the variance to equal the mean.
    response: Days
    family: poisson
    covariates: [Eth, Sex, Age, Lrn]
  quasi-Poisson:
    <<: *counts
    description: The same estimates, with the spread estimated from the data.
    family: quasipoisson
    checks: false
  negative binomial:
    <<: *counts
    description: A distribution for counts with extra variation.
    family: negative_binomial

comparisons:
  families: [poisson, quasi-Poisson, negative binomial]
