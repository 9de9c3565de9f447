INHERIT: base.yml
site_name: First
site_name: !ENV [CLUSTERBOOK_TEST_SITE_NAME, "Example &amp; Co"]
docs_dir: ./pages/
theme:
  custom_dir: overrides
  logo: brand/logo.svg
extra_css: [brand/colours.css]
exclude_docs: |
  private/
  *.tmp
  !keep.tmp
draft_docs: /draft.md
validation:
  links:
    absolute_links: relative_to_docs
markdown_extensions:
  toc:
    permalink: true
    slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
  pymdownx.tabbed:
    alternate_style: true
    combine_header_slug: true
    slugify: !!python/object/apply:pymdownx.slugs.slugify
      kwds:
        case: lower
  pymdownx.snippets:
    base_path: [snippets, pages]
    auto_append: [glossary.md]
    dedent_subsections: true
plugins:
  - search
  - autorefs
  - redirects:
      redirect_maps:
        old/queues.md: jobs/README.md#limits--costs
        gone.md: https://example.org/new
nav:
  - Home: index.md
  - Jobs:
    - jobs/README.md
    - "Größe & more": jobs/Größe (v1.2).md
    - jobs/no_title.md
  - Status: https://example.org/status
