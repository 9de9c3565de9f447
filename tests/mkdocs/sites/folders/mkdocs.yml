site_name: Folders
theme:
  name: material
markdown_extensions:
  - toc:
      separator: _
