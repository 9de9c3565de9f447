nav:
  - Start: index.md
  - "*"
  - Last:
      - Batch_Jobs
      - "FAQs/*.md"
