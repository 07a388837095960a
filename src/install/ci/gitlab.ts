import { join } from 'node:path';
import { readIfPresent } from '../../base/private-files.js';
import { COMMENT_MARK } from '../../review/formats/markdown.js';
import { block, installScript, NO_SOURCE } from './install-script.js';
import type { InstallSource } from './install-source.js';

const PIPELINE_FILE = '.gitlab-ci.yml';

/** In a branch pipeline, the merge request is named only as `group/project!7`. */
const FIND_MERGE_REQUEST = [
  'request=${CI_OPEN_MERGE_REQUESTS:-}; request=${request%%,*}',
  `project=\${CI_MERGE_REQUEST_PROJECT_ID:-$(echo "\${request%!*}" | sed 's,/,%2F,g')}`,
  'number=${CI_MERGE_REQUEST_IID:-${request##*!}}',
  'api="$CI_API_V4_URL/projects/$project/merge_requests/$number"',
];

const FIND_TARGET = [
  'target=',
  'if [ -z "${CI_MERGE_REQUEST_IID:-}" ] && [ -n "$number" ]; then',
  '  token="JOB-TOKEN: $CI_JOB_TOKEN"',
  '  [ -z "${BACKSTORY_GITLAB_TOKEN:-}" ] || token="PRIVATE-TOKEN: $BACKSTORY_GITLAB_TOKEN"',
  '  if answer=$(curl --silent --fail --max-time 30 --header "$token" "$api"); then',
  `    target=$(printf %s "$answer" | node --print 'JSON.parse(fs.readFileSync(0)).target_branch')`,
  '  else',
  '    echo "GitLab did not say where $request goes, so the base is the default branch."',
  '  fi',
  'fi',
];

const COMMENT = [
  ...FIND_MERGE_REQUEST,
  'test -s /tmp/review.md && test -n "$number" && test -n "${BACKSTORY_GITLAB_TOKEN:-}" || exit 0',
  'call() { curl --silent --show-error --fail --header "PRIVATE-TOKEN: $BACKSTORY_GITLAB_TOKEN" "$@"; }',
  `ours='JSON.parse(fs.readFileSync(0)).find((note) => note.body.startsWith("${COMMENT_MARK}"))?.id ?? ""'`,
  'id=$(call "$api/notes?per_page=100&sort=asc" | node --print "$ours")',
  'if [ -n "$id" ]; then set -- --request PUT "$api/notes/$id"; else set -- "$api/notes"; fi',
  'call --output /dev/null --data-urlencode body@/tmp/review.md "$@"',
];

export function gitlabJob(source: InstallSource | undefined, comment: boolean, workTree: string) {
  const cancelsOnFailure = /^[^#\n]*on_job_failure:\s*['"]?all/m.test(pipelineOf(workTree) ?? '');
  const start = cancelsOnFailure
    ? ['# It waits, since its failure would cancel the other jobs.', 'dependencies: []']
    : ['needs: []'];
  const when = cancelsOnFailure ? '\n      when: always' : '';
  const review = [
    ...FIND_MERGE_REQUEST,
    ...FIND_TARGET,
    `backstory review \${target:+--base "origin/$target"}${comment ? ' --markdown-file /tmp/review.md' : ''}`,
  ];
  const scripts = source
    ? [['(', 'set -e', ...installScript(source), ')'], review]
    : [[`echo '${NO_SOURCE}'`]];
  return `backstory-review:
  # Every project has this stage, no later job waits for it, and GitLab makes no pipeline for it
  # alone. So the job only joins pipelines that exist without it, and the merge gate stays theirs.
  stage: .post
${block(start, 2)}
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"${when}
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS${when}
    # A merge request that is opened later takes this pipeline as its own.
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH && $CI_COMMIT_REF_PROTECTED != "true"${when}
  inherit:
    default: [tags]
  image: node:22
  interruptible: true
  variables:
    GIT_STRATEGY: fetch
    GIT_DEPTH: 0
    GIT_SUBMODULE_STRATEGY: none
  script:
${scripts.map(item).join('')}${source && comment ? `  after_script:\n${item(COMMENT)}` : ''}`;
}

export function gitlabNextStep(comment: boolean, workTree: string): string {
  const include = `Add "- local: .gitlab/backstory.yml" under "include:" in ${PIPELINE_FILE}, and commit both.`;
  const alone =
    `\nThere is no ${PIPELINE_FILE} here, and the job only joins pipelines that have other jobs.` +
    '\nIf the project has none, also add "backstory-review: { stage: test, rules: [if: $CI_MERGE_REQUEST_IID] }".' +
    '\nIf it uses Auto DevOps, which a new file turns off, also include "- template: Auto-DevOps.gitlab-ci.yml".';
  const token = '\nThe comment needs a masked variable BACKSTORY_GITLAB_TOKEN with the api scope.';
  return include + (pipelineOf(workTree) === undefined ? alone : '') + (comment ? token : '');
}

function pipelineOf(workTree: string): string | undefined {
  return readIfPresent(join(workTree, PIPELINE_FILE));
}

function item(lines: readonly string[]): string {
  return `    - |\n${block(lines, 6)}\n`;
}
