# Checks the site on each push and pull request, and publishes the default branch to GitHub Pages.
# 1. Say where clusterbook comes from, at the top of install-clusterbook.sh in the site's folder.
# 2. In the repository's Settings > Pages, set Source to "GitHub Actions".
name: Pages

on: [push, pull_request]

permissions:
  contents: read

env:
  # The site's folder, from the root of the repository.
  SITE: %SITE%

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    env:
      PUBLISH: ${{ github.ref == format('refs/heads/{0}', github.event.repository.default_branch) }}
    outputs:
      publish: ${{ env.PUBLISH }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/clusterbook
          key: clusterbook-${{ runner.os }}-${{ hashFiles('**/install-clusterbook.sh') }}
      - name: Install clusterbook
        run: |
          sh "$SITE/install-clusterbook.sh" "$RUNNER_TEMP/clusterbook"
          echo "$RUNNER_TEMP/clusterbook/bin" >>"$GITHUB_PATH"
      - run: clusterbook check "$SITE" --deny warnings
      - if: env.PUBLISH == 'true'
        id: pages
        uses: actions/configure-pages@v6
      - if: env.PUBLISH == 'true'
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: clusterbook build "$SITE" --out "$RUNNER_TEMP/public" --base-url "$BASE_URL"
      - if: env.PUBLISH == 'true'
        uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/public
          include-hidden-files: true

  deploy:
    needs: build
    if: needs.build.outputs.publish == 'true'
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
        uses: actions/deploy-pages@v5
