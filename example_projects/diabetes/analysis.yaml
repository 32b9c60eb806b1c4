title: Predicting diabetes
description: >
  Predictors of diabetes among women of Pima heritage, chosen by how well they predict
  women who were left out of the fit. Data from Smith and others (1988).

data:
  women:
    path: women.csv
    columns: &columns
      type: {label: Diabetes}
      npreg: {label: Number of pregnancies}
      glu: {label: Plasma glucose, unit: mg/dl, per: 10}
      bp: {label: Diastolic blood pressure, unit: mmHg, per: 10}
      skin: {label: Triceps skin fold, unit: mm, per: 5}
      bmi: {label: Body mass index, unit: kg/m², per: 5}
      ped: {label: Diabetes pedigree score, per: 0.1}
      age: {label: Age, unit: years, per: 10}
  new_women:
    path: new_women.csv
    columns: *columns

models:
  cross-validated:
    description: Which measurements predict best, judged by tenfold cross-validation?
    data: women
    response: type
    family: binomial
    candidates: [npreg, glu, bp, skin, bmi, ped, age]
    selection: {criterion: cv, folds: 10}
    predict:
      examples:
        at:
          - {npreg: 1, glu: 95, bp: 70, skin: 25, bmi: 26, ped: 0.3, age: 25}
          - {npreg: 5, glu: 160, bp: 80, skin: 35, bmi: 36, ped: 0.7, age: 45}

  new sample:
    description: Which measurements predict best in 332 other women?
    data: women
    response: type
    family: binomial
    candidates: [npreg, glu, bp, skin, bmi, ped, age]
    selection: {criterion: holdout, holdout: {data: new_women}, search: forward}
    checks: false
