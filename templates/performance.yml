# A GitLab CI/CD component. It needs a masked variable GITLAB_TOKEN: a project access token with the
# scope api. GitLab looks for components in this folder.
spec:
  inputs:
    build:
      description: A shell command that builds the project
      default: ":"
    campaign:
      description: The file that lists the benchmarks
      default: performance.campaign
    count:
      description: Count instructions in place of measuring time
      type: boolean
      default: false
    options:
      description: Further options of `treering compare`, quoted as for a shell
      default: ""
    branch:
      description: The branch that keeps the history
      default: results
    machine:
      description: The runner's name in the history
      default: gitlab
    source:
      description: The URL of treering's git repository, for a runner that lacks treering
      default: ""
    stage:
      default: test
---
.treering:
  stage: $[[ inputs.stage ]]
  variables:
    GIT_DEPTH: 0
    GIT_SUBMODULE_STRATEGY: recursive
    PERFORMANCE_BRANCH: $[[ inputs.branch ]]
    PERFORMANCE_BUILD:
      value: $[[ inputs.build ]]
      expand: false
    PERFORMANCE_CAMPAIGN: $[[ inputs.campaign ]]
    PERFORMANCE_MACHINE: $[[ inputs.machine ]]
    PERFORMANCE_OPTIONS:
      value: $[[ inputs.options ]]
      expand: false
    PERFORMANCE_SOURCE: $[[ inputs.source ]]
  before_script:
    - |
      count=
      if [ "$[[ inputs.count ]]" = true ]; then count=--count; fi
      own=$(mktemp -d)
      fetch() {
        [ -e "$own/Makefile" ] || git clone --depth 1 "${PERFORMANCE_SOURCE:?the runner lacks treering, so give the input source}" "$own"
      }
      if ! command -v treering; then
        fetch
        make -C "$own" deps all
        export PATH="$own/build:$PATH"
      fi
      # Without a source, a runner that has no Valgrind may still have a hardware counter.
      if { [ -n "$count" ] || grep -qsi '^[[:space:]]*count\b' "$PERFORMANCE_CAMPAIGN"; } &&
        [ -n "$PERFORMANCE_SOURCE" ] && ! command -v valgrind; then
        fetch
        "$own/scripts/deps.sh" count
        export PATH="$PATH:$own/.deps/conda/bin"
      fi

treering-compare:
  extends: .treering
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    # Only a merged-results pipeline names the target branch's head, into which it has merged.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - eval "set -- $PERFORMANCE_OPTIONS $count"
    # Exit 1, the verdict, is left to the next line. What is built and measured sees no token.
    - env -u GITLAB_TOKEN treering compare --ref "$base" --build "$PERFORMANCE_BUILD" -c "$PERFORMANCE_CAMPAIGN" "$@" -o comparison.json || [ $? = 1 ]
    - treering comment comparison.json
  artifacts:
    when: always
    paths: [comparison.json]

treering-history:
  extends: .treering
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - env -u GITLAB_TOKEN sh -c "$PERFORMANCE_BUILD"
    - env -u GITLAB_TOKEN treering run -c "$PERFORMANCE_CAMPAIGN" $count -o "runs-$CI_JOB_ID"
    # git asks for the token, which so stays out of URLs and argument lists.
    - export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=credential.helper
    - export GIT_CONFIG_VALUE_0='!f() { echo username=treering; echo "password=$GITLAB_TOKEN"; }; f'
    - treering history add "$CI_PROJECT_URL.git" "runs-$CI_JOB_ID" --branch "$PERFORMANCE_BRANCH" --machine "$PERFORMANCE_MACHINE"
    - treering history changes "$CI_PROJECT_URL.git" --branch "$PERFORMANCE_BRANCH"
