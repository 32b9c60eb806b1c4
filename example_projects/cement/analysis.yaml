title: Heat given off by setting cement
description: >
  Hald's classic example of choosing among predictors that overlap: the four ingredients
  of 13 cements add up to nearly 100%. Data from Woods, Steinour and Starke (1932).

data:
  cement:
    path: cement.csv
    columns:
      y: {label: Heat evolved, unit: cal/g}
      x1: {label: Tricalcium aluminate, unit: "%"}
      x2: {label: Tricalcium silicate, unit: "%"}
      x3: {label: Tetracalcium aluminoferrite, unit: "%"}
      x4: {label: Dicalcium silicate, unit: "%"}

models:
  heat:
    description: Which ingredients are needed to predict the heat?
    response: y
    family: gaussian
    candidates: [x1, x2, x3, x4]
    selection:
      criterion: cp
      keep: all        # rank all 16 subsets
    predict:
      typical mix: {at: [{x1: 7, x2: 50, x3: 12, x4: 29}]}
