title: A treatment for rheumatoid arthritis
description: >
  84 patients in a double-blind trial. Data from Koch and Edwards (1988), in *Biopharmaceutical Statistics for Drug
  Development*.

data:
  trial:
    path: patients.csv
    derive:
      Better: if_else(Improved == "None", "no", "yes")
    columns:
      Age: {unit: years}
      Improved: {label: Improvement, levels: [None, Some, Marked]}
      Better: {label: Any improvement}

summaries:
  patients:
    description: The patients in the two arms of the trial.
    columns: [Age, Sex, Improved]
    by: Treatment

tables:
  effect:
    description: Did more patients improve under the treatment?
    factors: [Treatment, Better]
  effect_within_sex:
    description: The same comparison among patients of the same sex.
    factors: [Treatment, Better, Sex]

report:
  formats: [html, pdf]
