site_name: Base
theme:
  name: material
  features: [navigation.indexes]
markdown_extensions:
  abbr: {}
  admonition: {}
  attr_list: {}
  md_in_html: {}
  pymdownx.details: {}
  pymdownx.emoji:
    emoji_index: !!python/name:material.extensions.emoji.twemoji
    emoji_generator: !!python/name:material.extensions.emoji.to_svg
  pymdownx.superfences:
    custom_fences:
      - name: mermaid
        class: mermaid
        format: !!python/name:pymdownx.superfences.fence_code_format
