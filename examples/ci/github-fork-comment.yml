# Posts what github-performance.yml found in a pull request from a fork. It runs none of the fork's
# code, and treering takes the artifact as plain data.
name: Performance comment

on:
  workflow_run:
    workflows: [Performance]
    types: [completed]

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.head_repository.full_name != github.repository
    runs-on: ubuntu-latest
    permissions:
      actions: read
      pull-requests: write
      statuses: write
    steps:
      - name: Install treering
        env:
          SOURCE: ${{ vars.TREERING_SOURCE }}
        run: |
          git clone --depth 1 "$SOURCE" "$RUNNER_TEMP/treering"
          make -C "$RUNNER_TEMP/treering" deps all
          echo "$RUNNER_TEMP/treering/build" >> "$GITHUB_PATH"

      - uses: actions/download-artifact@v4
        with:
          name: comparison
          path: artifact
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}

      # The event does not name a fork's request, and the artifact is not to be asked.
      - name: Comment
        env:
          GITHUB_TOKEN: ${{ github.token }}
          HEAD: ${{ github.event.workflow_run.head_repository.owner.login }}:${{ github.event.workflow_run.head_branch }}
        run: |
          request=$(gh pr view --repo "$GITHUB_REPOSITORY" --json number --jq .number -- "$HEAD")
          treering comment artifact/comparison.json --request "$request" || [ $? = 1 ]
