title: How stable is a selected model?
description: >
  Stepwise selection of risk factors for low birth weight, repeated on 500 bootstrap
  samples of the same 189 births. Data from Hosmer and Lemeshow (1989), *Applied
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

models:
  risk:
    description: Would another sample of births have led to the same risk factors?
    response: low
    family: binomial
    candidates: [smoke, age, lwt, race, ptl, ht, ui, ftv]
    selection:
      criterion: aic
      search: stepwise
      stability: 500   # repeat the whole selection on this many bootstrap samples
