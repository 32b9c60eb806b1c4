title: Graduate admissions at Berkeley
description: >
  4,526 applications to the six largest departments of the University of California, Berkeley, in 1973. Data from
  Bickel, Hammel and O'Connell (1975), *Science* 187.

data:
  applications:
    path: admissions.csv
    columns:
      Admit: {label: Admission, reference: Rejected}  # so that being admitted is the event
      Gender: {reference: Male}                       # so that women are compared with men
      Dept: {label: Department}

tables:
  overall:
    description: Were women admitted less often than men?
    factors: [Gender, Admit]                          # the groups, then the outcome
    count: Freq
  by_department:
    description: Does the difference remain among those who applied to the same department?
    factors: [Gender, Admit, Dept]
    count: Freq
    models:
      no_bias: [Admit:Dept, Gender:Dept]
      same_bias: [Admit:Dept, Gender:Dept, Gender:Admit]
    selection: bic

report:
  formats: [html, pdf]
