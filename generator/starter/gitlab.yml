# Checks the site on each push, and publishes the default branch to GitLab Pages.
variables:
  # What `cargo install` is given. To install from a repository, use `--git URL --rev COMMIT clusterbook`.
  CLUSTERBOOK: clusterbook@%VERSION%

default:
  image: rust:1
  cache:
    key: clusterbook
    paths: [.tools]
  before_script:
    - cargo install --locked --root .tools $CLUSTERBOOK
    - export PATH="$PWD/.tools/bin:$PATH"

check:
  stage: test
  script:
    - clusterbook check --deny warnings

pages:
  stage: deploy
  script:
    - clusterbook build --base-url "$CI_PAGES_URL"
  artifacts:
    paths: [public]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
