# Checks the site on each pull request, and publishes the main branch to GitHub Pages.
# In the repository's Settings > Pages, set Source to "GitHub Actions".
name: Pages

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # What `cargo install` is given. To install from a repository, use `--git URL --rev COMMIT clusterbook`.
  CLUSTERBOOK: clusterbook@%VERSION%

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v4
      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/clusterbook
          key: ${{ runner.os }}-${{ env.CLUSTERBOOK }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: |
          rustup update stable
          # shellcheck disable=SC2086 # The variable may hold several arguments.
          cargo +stable install --locked $CLUSTERBOOK
      - run: clusterbook check --deny warnings
      - if: github.event_name == 'push'
        id: pages
        uses: actions/configure-pages@v5
      - if: github.event_name == 'push'
        run: clusterbook build --base-url "${{ steps.pages.outputs.base_url }}"
      - if: github.event_name == 'push'
        uses: actions/upload-pages-artifact@v3
        with:
          path: public

  deploy:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
