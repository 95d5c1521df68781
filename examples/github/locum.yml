# For a pytest suite. Copy it to .github/workflows/, and start your application where the comments say.
# Each pull request gets locum's report as a comment. "Run workflow" opens the repair as a pull request.
# For that, turn on "Allow GitHub Actions to create and approve pull requests", in Settings > Actions > General.
name: UI tests

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # The requirements name locum's wheel, by its path or your own address for it.
      - run: pip install -r requirements.txt
      # Start your application here.
      - run: locum run -- pytest
      - name: Comment the report
        # A fork's pull request has no right to comment.
        if: always() && !github.event.pull_request.head.repo.fork
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          # Every workflow comments under one name, so locum's comment is known by its first line.
          { echo '<!-- locum -->'; locum report --format markdown; } >"$RUNNER_TEMP/report.md"
          own=$(gh api --paginate "repos/$GITHUB_REPOSITORY/issues/$NUMBER/comments" \
            --jq '.[] | "\(.id) \(.user.login) \(.body | split("\n")[0])"' |
            sed -n 's/^\([0-9]*\) github-actions\[bot\] <!-- locum -->$/\1/p' | tail -n 1)
          if [ -n "$own" ]; then
            gh api "repos/$GITHUB_REPOSITORY/issues/comments/$own" --method PATCH --field "body=@$RUNNER_TEMP/report.md" --silent
          else
            gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/report.md"
          fi

  repair:
    if: github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt
      # Start your application here, with data that you can lose.
      - name: Repair
        # It exits with 1 if some work is left for a person, which the pull request then lists.
        run: locum repair --write -- pytest >"$RUNNER_TEMP/repair.txt" || [ $? -eq 1 ]
      - name: Open the pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git add --update
          git add .locum
          if git diff --cached --quiet -- ':!.locum'; then
            cat "$RUNNER_TEMP/repair.txt"
            exit
          fi
          git switch --create "locum/repair-$GITHUB_RUN_ID"
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit --message "Repair broken locators"
          git push --set-upstream origin HEAD
          sed -n '/^Mended (/,$s/^/    /p' "$RUNNER_TEMP/repair.txt" >"$RUNNER_TEMP/body.md"
          if ! gh pr create --base "$GITHUB_REF_NAME" --title "Repair broken locators" --body-file "$RUNNER_TEMP/body.md"; then
            echo "::error::Turn on 'Allow GitHub Actions to create and approve pull requests', or open it yourself:" \
              "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/compare/$GITHUB_REF_NAME...locum/repair-$GITHUB_RUN_ID"
            exit 1
          fi
