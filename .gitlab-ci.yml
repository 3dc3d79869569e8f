workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

check:
  image: debian:12 # it has a package for every tool that the tests need
  interruptible: true
  timeout: 40 minutes
  script:
    - apt-get update -qq && apt-get install -y -qq ca-certificates git make
    - .ci/run
