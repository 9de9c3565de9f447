site_name: Awesome nav
theme: material
plugins:
  - awesome-nav:
      filename: .pages.yml
not_in_nav: /legal.md
