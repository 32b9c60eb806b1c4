title: Is a tree a cone?
description: >
  The volume of a cone is proportional to its diameter squared times its height. Do 31
  black cherry trees follow that law? Data from Ryan, Joiner and Ryan (1976).

data:
  trees:
    path: trees.csv
    columns:
      Volume: {label: Timber volume, unit: ft³}
      Girth: {label: Diameter, unit: in}
      Height: {label: Height, unit: ft}

models:
  volume:
    description: >
      With a log link and logarithms as terms, the coefficients are the exponents of a
      power law.
    response: Volume
    family: gamma
    link: log
    covariates: [log(Girth), log(Height)]
    tests:
      cone: {contrast: [log(Girth) = 2, log(Height) = 1]}
      diameter squared: {contrast: log(Girth) = 2}
    predict:
      standing trees: {at: [{Girth: 10, Height: 70}, {Girth: 16, Height: 80}]}
