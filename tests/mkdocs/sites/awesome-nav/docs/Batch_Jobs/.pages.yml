title: Batch
append_unmatched: true
nav:
  - z.md
