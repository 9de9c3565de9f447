site_name: Macros
theme: material
use_directory_urls: false
markdown_extensions: [admonition, pymdownx.superfences]
extra:
  hpc: Example
  partitions: {short: 4, long: 72}
plugins:
  - include-markdown
  - macros:
      include_dir: parts
      include_yaml: [{software: software.yml}]
  - exclude:
      glob: ["shared/*"]
      regex: '.*\.bak$'
  - awesome-pages
