# The whole tree is read each time, since a page includes other files and a cluster file bears on every page.
- id: clusterbook-lint
  name: Check the Slurm examples in the docs
  language: rust
  entry: clusterbook lint
  args: [.]
  pass_filenames: false
  always_run: true
