import { join } from 'node:path';
import { BackstoryError, UsageError } from '../git/errors.js';
import { COMMENT_MARK } from '../review/formats/markdown.js';
import { actionOf, type FileReport } from './report.js';
import { applyChange, readUserFile } from './user-files.js';

declare const PACKAGE_VERSION: string;

export interface WorkflowOptions {
  /** Keep one comment on the pull request up to date. */
  comment?: boolean;
  dryRun?: boolean;
}

export interface WorkflowReport {
  path: string;
  action: FileReport['action'];
  nextStep: string;
}

const MARK = '# Written by "backstory init --ci". Remove this line to keep your own changes.';
/** Run outside the checkout, so that no file of the pull request has a say in what is installed. */
const INSTALL = `npm install --global --ignore-scripts git-backstory@${PACKAGE_VERSION}`;

const SYSTEMS = {
  github: {
    path: '.github/workflows/backstory.yml',
    text: githubWorkflow,
    nextStep: () => 'Commit it.',
  },
  gitlab: {
    path: '.gitlab/backstory.yml',
    text: gitlabJob,
    nextStep: (comment: boolean) =>
      'Add "- local: .gitlab/backstory.yml" under "include:" in .gitlab-ci.yml, and commit both.' +
      (comment
        ? ' The comment needs a masked variable BACKSTORY_GITLAB_TOKEN with the api scope.'
        : ''),
  },
};

/** A file that the user has made their own is left alone. */
export function writeWorkflow(
  workTree: string,
  system: string,
  options: WorkflowOptions,
): WorkflowReport {
  const name = system.trim().toLowerCase();
  if (name !== 'github' && name !== 'gitlab')
    throw new UsageError(`There is no CI system "${system}".`, 'Choose from: github, gitlab.');
  const { path, text, nextStep } = SYSTEMS[name];
  const comment = options.comment ?? false;
  const [before, after] = [readUserFile(join(workTree, path), path), `${MARK}\n${text(comment)}`];
  if (before !== undefined && !before.includes(MARK)) {
    throw new BackstoryError(
      `${path} exists, and is not Backstory's.`,
      'Remove or rename it first. Nothing was changed.',
    );
  }
  if (!options.dryRun) applyChange({ path: join(workTree, path), before, after });
  return {
    path,
    action: actionOf({ path, before, after }),
    nextStep: nextStep(comment),
  };
}

/** Returns the paths of those that were still as written. */
export function removeWorkflows(workTree: string, dryRun: boolean): string[] {
  return Object.values(SYSTEMS).flatMap(({ path, text }) => {
    const before = readUserFile(join(workTree, path), path);
    if (![true, false].some((comment) => before === `${MARK}\n${text(comment)}`)) return [];
    if (!dryRun) applyChange({ path: join(workTree, path), before, after: undefined });
    return path;
  });
}

function githubWorkflow(comment: boolean): string {
  const commentStep = `      - name: Comment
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
  return `name: Backstory
on: pull_request
permissions:
  contents: read
${comment ? '  pull-requests: write\n' : ''}concurrency:
  group: backstory-\${{ github.event.pull_request.number }}
  cancel-in-progress: true
jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      # It keeps its token, with which the sessions are fetched. None of the branch's code is run.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Install
        working-directory: \${{ runner.temp }}
        run: ${INSTALL}
      - name: Review
        run: backstory review --format github${comment ? ' --markdown-file "$RUNNER_TEMP/review.md"' : ''}
${comment ? commentStep : ''}`;
}

function gitlabJob(comment: boolean): string {
  const commentStep = `  after_script:
    - |
      test -s /tmp/review.md && test -n "$BACKSTORY_GITLAB_TOKEN" || exit 0
      api="$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
      call() { curl --silent --show-error --fail --header "PRIVATE-TOKEN: $BACKSTORY_GITLAB_TOKEN" "$@"; }
      ours='JSON.parse(fs.readFileSync(0)).find((note) => note.body.startsWith("${COMMENT_MARK}"))?.id ?? ""'
      id=$(call "$api?per_page=100&sort=asc" | node --print "$ours")
      if [ -n "$id" ]; then set -- --request PUT "$api/$id"; else set -- "$api"; fi
      call --output /dev/null --data-urlencode body@/tmp/review.md "$@"
`;
  return `backstory-review:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  needs: []
  interruptible: true
  variables:
    GIT_DEPTH: 0
  before_script: []
  script:
    - (cd /tmp && ${INSTALL})
    - backstory review${comment ? ' --markdown-file /tmp/review.md' : ''}
${comment ? commentStep : ''}`;
}
