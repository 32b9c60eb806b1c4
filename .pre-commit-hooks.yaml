# Each hook looks at the analysis.yaml in the repository's root. For others: args: [first/folder, second/folder]
- id: glmspec-validate
  name: glmspec validate
  description: Checks the spec against its data, and fits nothing.
  entry: glmspec validate
  language: python
  pass_filenames: false
  always_run: true

- id: glmspec-check
  name: glmspec check
  description: Refuses a commit whose results.json is not what the spec and the data give.
  entry: glmspec check
  language: python
  pass_filenames: false
  always_run: true
