# Include in .gitlab-ci.yml, for a runner that has treering on its PATH. Set BUILD, write
# performance.campaign, and add a masked variable GITLAB_TOKEN: a project access token with the scope
# api. For a repository that is mirrored from GitHub, add GITHUB_TOKEN too.
.performance:
  variables:
    BUILD: cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build --parallel
    GIT_DEPTH: 0
    GIT_SUBMODULE_STRATEGY: recursive

compare:
  extends: .performance
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "external_pull_request_event"
  script:
    # A merged-results pipeline runs on a merge into the target branch's head, which GitLab names only
    # then. Any other runs on the request's own head, and is compared with where that branched off.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$(git merge-base HEAD "$CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_SHA")}}
    # Exit 1, the verdict, is left to the next line. What is built and measured sees no token.
    - env -u GITLAB_TOKEN -u GITHUB_TOKEN treering compare --ref "$base" --build "$BUILD" -c performance.campaign -o comparison.json || [ $? = 1 ]
    - treering comment comparison.json
  artifacts:
    when: always
    paths: [comparison.json]

history:
  extends: .performance
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - sh -c "$BUILD"
    - treering run -c performance.campaign -o "runs-$CI_JOB_ID"
    # git asks for the token, which so stays out of URLs and argument lists.
    - export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=credential.helper
    - export GIT_CONFIG_VALUE_0='!f() { echo username=treering; echo "password=$GITLAB_TOKEN"; }; f'
    - treering history add "$CI_PROJECT_URL.git" "runs-$CI_JOB_ID" --branch results --machine gitlab
    - treering history changes "$CI_PROJECT_URL.git" --branch results
