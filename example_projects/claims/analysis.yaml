title: Car insurance claim rates
description: >
  Claims on one insurer's policies in the third quarter of 1973. Each row is a group of
  policyholders. Data from Baxter, Coutts and Ross (1980).

data:
  policies:
    path: policies.csv
    columns:
      Claims: {label: Claims}
      Holders: {label: Policyholders}
      District: {label: District, recode: {4: 4 (major cities)}}
      Group: {label: Engine size, levels: ["<1l", 1-1.5l, 1.5-2l, ">2l"]}
      Age: {label: Driver's age, levels: ["<25", 25-29, 30-35, ">35"]}

models:
  rate:
    description: >
      How does the number of claims per policyholder vary with district, car and driver?
    response: Claims
    exposure: Holders    # twice the policyholders, twice the claims
    family: poisson
    covariates: [District, Group, Age]
    tests:
      engine sizes: {pairwise: Group}
    predict:
      per 1000 policyholders:
        at:
          - {District: 1, Group: "<1l", Age: ">35", Holders: 1000}
          - {District: 4 (major cities), Group: ">2l", Age: "<25", Holders: 1000}
