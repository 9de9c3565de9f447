site_name: Tabs
theme:
  name: material
  features: [navigation.tabs]
extra:
  social:
    - icon: fontawesome/brands/github
      link: https://example.org/code
markdown_extensions:
  - pymdownx.superfences:
      custom_fences:
        - name: mermaid
          class: mermaid
          format: !!python/name:pymdownx.superfences.fence_code_format
nav:
  - Home:
    - Welcome: index.md
  - Alpha:
    - Log in: login.md
    - alpha-jobs.md
    - Software:
      - Library: https://example.org/library
      - Containers: https://example.org/containers
    - Shared:
      - Storage: storage.md
  - Beta:
    - Log in: login.md
    - beta-jobs.md
    - Shared:
      - Storage: storage.md
  - Gamma:
    - Overview: gamma.md
    - gamma-jobs.md
  - Elsewhere:
    - Status: https://example.org/status
    - Archive: https://example.org/archive
