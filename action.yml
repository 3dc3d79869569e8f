name: treering
description: Compare a pull request's performance with its base, comment on it, and keep a history of pushes.

inputs:
  build:
    description: A shell command that builds the project
    default: ":"
  campaign:
    description: The file that lists the benchmarks
    default: performance.campaign
  count:
    description: If true, count instructions in place of measuring time
    default: "false"
  options:
    description: Further options of `treering compare`, quoted as for a shell
    default: ""
  branch:
    description: The branch that keeps the history and the charts
    default: results
  machine:
    description: The runner's name in the history
    default: github
  token:
    description: Needs to write contents, pull requests and statuses
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Install treering
      shell: bash
      env:
        CAMPAIGN: ${{ inputs.campaign }}
        COUNT: ${{ inputs.count }}
      run: |
        if ! command -v treering; then
          make -C "$GITHUB_ACTION_PATH" deps all
          echo "$GITHUB_ACTION_PATH/build" >> "$GITHUB_PATH"
        fi
        # Valgrind alone joins the PATH, where conda's compilers would hide the project's.
        if { [ "$COUNT" = true ] || grep -qsi '^[[:space:]]*count\b' "$CAMPAIGN"; } && ! command -v valgrind; then
          "$GITHUB_ACTION_PATH/scripts/deps.sh" count
          if ! command -v valgrind; then
            own=$(mktemp -d "$RUNNER_TEMP/valgrind.XXXXXX")
            ln -s "$GITHUB_ACTION_PATH/.deps/conda/bin/valgrind" "$own"
            echo "$own" >> "$GITHUB_PATH"
          fi
        fi

    - name: Fetch the history
      shell: bash
      run: |
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --unshallow origin "$(git rev-parse HEAD)"
        fi

    # By default HEAD is the request merged into its base, so HEAD^ is that base. A workflow may have
    # checked out the request's own head instead. Exit 1, the verdict, is left to the next step.
    - name: Compare
      if: github.event_name == 'pull_request'
      shell: bash
      env:
        BUILD: ${{ inputs.build }}
        CAMPAIGN: ${{ inputs.campaign }}
        COUNT: ${{ inputs.count }}
        OPTIONS: ${{ inputs.options }}
        REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        base=HEAD^
        if [ "$(git rev-parse HEAD)" = "$REQUEST_HEAD" ]; then
          git cat-file -e "$REQUEST_BASE" 2> /dev/null || git fetch --quiet origin "$REQUEST_BASE"
          base=$(git merge-base HEAD "$REQUEST_BASE")
        fi
        eval "set -- $OPTIONS"
        if [ "$COUNT" = true ]; then set -- "$@" --count; fi
        treering compare --ref "$base" --build "$BUILD" -c "$CAMPAIGN" "$@" -o comparison.json || [ $? = 1 ]

    - name: Comment
      if: github.event_name == 'pull_request'
      shell: bash
      env:
        BRANCH: ${{ inputs.branch }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: treering comment comparison.json --store . --branch "$BRANCH"

    - name: Add to the history
      if: github.event_name == 'push'
      shell: bash
      env:
        BRANCH: ${{ inputs.branch }}
        BUILD: ${{ inputs.build }}
        CAMPAIGN: ${{ inputs.campaign }}
        COUNT: ${{ inputs.count }}
        MACHINE: ${{ inputs.machine }}
      run: |
        if [ "$COUNT" = true ]; then set -- --count; fi
        runs=$(mktemp -d "$RUNNER_TEMP/runs.XXXXXX")
        sh -c "$BUILD"
        treering run -c "$CAMPAIGN" "$@" -o "$runs"
        treering history add . "$runs" --branch "$BRANCH" --machine "$MACHINE" --push
        treering history changes . --branch "$BRANCH" --format md >> "$GITHUB_STEP_SUMMARY"
