title: Crime rates in 47 US states
description: >
  Social conditions and crime in 1960, narrowed down by backward elimination. The data
  compare states, so they say nothing about individuals. Data from Ehrlich (1973) and
  Vandaele (1978), who rescaled the columns.

data:
  states:
    path: states.csv
    columns:
      y: {label: Crime rate}
      M: {label: Males aged 14–24, per: 10}
      So: {label: Southern state, recode: {0: no, 1: yes}}
      Ed: {label: Schooling, per: 10}
      Po1: {label: Police expenditure}
      LF: {label: Labour force participation, per: 10}
      Pop: {label: Population}
      U2: {label: Unemployment at 35–39, per: 10}
      Ineq: {label: Income inequality, per: 10}
      Prob: {label: Probability of imprisonment, per: 0.01}
      Time: {label: Time served in prison}

models:
  crime:
    description: >
      Which conditions go with the crime rate, once the others are allowed for?
    response: log(y)
    family: gaussian
    candidates: [M, So, Ed, log(Po1), LF, log(Pop), U2, Ineq, Prob, Time]
    selection:
      criterion: lr    # likelihood-ratio tests, which for this family are F tests
      search: backward
      alpha: 0.05
    tests:
      punishment: {drop: [Prob, Time]}   # declared in advance, so it runs on the full model
