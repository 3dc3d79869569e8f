# Copy to .github/workflows. Set BUILD, write performance.campaign, and set the repository variable
# TREERING_SOURCE to the URL of treering's git repository.
name: Performance

on:
  pull_request:
  push:
    branches: [main]

env:
  BUILD: cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build --parallel

jobs:
  measure:
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
      statuses: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          submodules: recursive

      - name: Install treering
        env:
          SOURCE: ${{ vars.TREERING_SOURCE }}
        run: |
          git clone --depth 1 "$SOURCE" "$RUNNER_TEMP/treering"
          make -C "$RUNNER_TEMP/treering" deps all
          echo "$RUNNER_TEMP/treering/build" >> "$GITHUB_PATH"

      # HEAD is the request merged into its base, so HEAD^ is that base. Exit 1, the verdict, is left
      # to the next step.
      - name: Compare
        if: github.event_name == 'pull_request'
        run: treering compare --ref HEAD^ --build "$BUILD" -c performance.campaign -o comparison.json || [ $? = 1 ]

      # A fork's token is read-only: it gets the step summary, and github-fork-comment.yml the rest.
      - name: Comment
        if: github.event_name == 'pull_request'
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: treering comment comparison.json --store . --branch results

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && github.event.pull_request.head.repo.fork }}
        with:
          name: comparison
          path: comparison.json

      - name: Add to the history
        if: github.event_name == 'push'
        run: |
          sh -c "$BUILD"
          treering run -c performance.campaign -o "$RUNNER_TEMP/runs"
          treering history add . "$RUNNER_TEMP/runs" --branch results --machine github --push
          treering history changes . --branch results --format md >> "$GITHUB_STEP_SUMMARY"
