import { COMMENT_MARK } from '../../review/formats/markdown.js';
import { block, installScript, NO_SOURCE } from './install-script.js';
import type { InstallSource } from './install-source.js';

const NOTICE_STEP = `      - name: No source to install from
        run: |
          echo '::warning::${NO_SOURCE}'
`;

const COMMENT_STEP = `      - name: Comment
        # A fork's token may not write.
        if: \${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: \${{ github.token }}
          PULL_REQUEST: \${{ github.event.pull_request.number }}
        run: |
          test -s "$RUNNER_TEMP/review.md" || exit 0
          api="repos/$GITHUB_REPOSITORY/issues"
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("${COMMENT_MARK}"))) | .id'
          id=$(gh api --paginate "$api/$PULL_REQUEST/comments" --jq "$ours" | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$api/comments/$id" --field "body=@$RUNNER_TEMP/review.md"
          else
            gh api --silent "$api/$PULL_REQUEST/comments" --field "body=@$RUNNER_TEMP/review.md"
          fi
`;

export function githubWorkflow(source: InstallSource | undefined, comment: boolean): string {
  return `name: Backstory
# A merge queue waits for a required check that does not run for it.
on: [pull_request, merge_group]
permissions:
  contents: read
${comment && source ? '  pull-requests: write\n' : ''}concurrency:
  group: backstory-\${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true
jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
${source ? reviewSteps(source, comment) : NOTICE_STEP}`;
}

function reviewSteps(source: InstallSource, comment: boolean): string {
  return `      # It keeps its token, with which the sessions are fetched. None of the branch's code is run.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Install
        run: |
${block(installScript(source), 10)}
      - name: Review
        run: backstory review --format github${comment ? ' --markdown-file "$RUNNER_TEMP/review.md"' : ''}
${comment ? COMMENT_STEP : ''}`;
}
