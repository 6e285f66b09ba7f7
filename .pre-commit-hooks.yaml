- id: kustomize-ls
  name: kustomize-ls check
  description: Find mistakes in kustomizations, each at its file and line.
  entry: kustomize-ls check
  language: python
  # Any file can be a generator's input, and an edit or a deletion in a base can break any overlay.
  pass_filenames: false
  always_run: true
