title: Smoking and low birth weight
description: >
  189 births at Baystate Medical Center, Springfield, Massachusetts, in 1986. A birth
  weight below 2,500 g counts as low. Data from Hosmer and Lemeshow (1989), *Applied
  Logistic Regression*.

data:
  births:
    path: births.csv
    columns:
      low: {label: Low birth weight, recode: {0: no, 1: yes}}
      smoke: {label: Smoking in pregnancy, recode: {0: no, 1: yes}}
      age: {label: Mother's age, unit: years, per: 5}
      lwt: {label: Mother's weight, unit: lb, per: 10}
      race: {label: Race, levels: [white, black, other]}
      ptl: {label: Earlier premature labours}
      ht: {label: Hypertension, recode: {0: no, 1: yes}}
      ui: {label: Uterine irritability, recode: {0: no, 1: yes}}
      ftv: {label: First-trimester visits}

summaries:
  mothers:
    columns: [smoke, age, lwt, race, ptl, ht, ui, ftv]
    by: low

models:
  risk:
    description: >
      Is smoking in pregnancy associated with low birth weight, once other risk factors
      are allowed for?
    response: low
    family: binomial
    covariates: [smoke]                             # always in the model
    candidates: [age, lwt, race, ptl, ht, ui, ftv]  # in if they improve the AIC
    selection: aic
    tests:
      smoking: {drop: [smoke], method: lr}

report:
  formats: [html, pdf]
