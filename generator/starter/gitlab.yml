# Checks the site on each push, and publishes the default branch to GitLab Pages.
# First say where clusterbook comes from, at the top of install-clusterbook.sh in the site's folder.
.clusterbook:
  image: rust:1
  variables:
    # The site's folder, from the root of the repository.
    SITE: %SITE%
  cache:
    key: clusterbook
    paths: [.clusterbook-tool]
  before_script:
    - sh "$SITE/install-clusterbook.sh" "$PWD/.clusterbook-tool"
    - export PATH="$PWD/.clusterbook-tool/bin:$PATH"

check-guide:
  extends: .clusterbook
  stage: test
  script:
    - clusterbook check "$SITE" --deny warnings

pages:
  extends: .clusterbook
  stage: deploy
  script:
    - clusterbook build "$SITE" --out .clusterbook-site --base-url "$CI_PAGES_URL"
    # GitLab publishes the folder `public`, and the repository may have one of its own.
    - rm -rf public && mv .clusterbook-site public
  artifacts:
    paths: [public]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
