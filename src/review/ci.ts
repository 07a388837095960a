import { asObject, asString, parseJson } from '../base/json.js';
import { readIfPresent } from '../base/private-files.js';

/** What a CI system says about the pull request that it is building. */
export interface PullRequest {
  baseBranch?: string;
  baseSha?: string;
  headBranch?: string;
  headSha?: string;
  /** Set when it comes from a fork. */
  forkUrl?: string;
}

export function pullRequestInCi(env: NodeJS.ProcessEnv = process.env): PullRequest {
  if (env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME ?? env.CI_MERGE_REQUEST_DIFF_BASE_SHA)
    return inGitLab(env);
  if (env.GITLAB_CI) return inGitLabBranchPipeline(env);
  return (env.GITHUB_ACTIONS ?? env.GITHUB_BASE_REF) ? inGitHub(env) : {};
}

function inGitHub(env: NodeJS.ProcessEnv): PullRequest {
  const event = asObject(
    parseJson((env.GITHUB_EVENT_PATH && readIfPresent(env.GITHUB_EVENT_PATH)) ?? ''),
  );
  const request = asObject(event.pull_request);
  const [base, head] = [asObject(request.base), asObject(request.head)];
  const [baseUrl, headUrl] = [base, head].map(({ repo }) => asString(asObject(repo).clone_url));
  return {
    baseBranch: asString(base.ref) ?? asString(env.GITHUB_BASE_REF),
    baseSha: asString(base.sha) ?? asString(asObject(event.merge_group).base_sha),
    headBranch: asString(head.ref) ?? asString(env.GITHUB_HEAD_REF),
    headSha: asString(head.sha),
    forkUrl: headUrl === baseUrl ? undefined : headUrl,
  };
}

/** It is not told where a merge request goes, so our job asks GitLab and passes `--base`. */
function inGitLabBranchPipeline(env: NodeJS.ProcessEnv): PullRequest {
  return {
    baseBranch: asString(env.CI_DEFAULT_BRANCH),
    headBranch: asString(env.CI_COMMIT_BRANCH),
  };
}

function inGitLab(env: NodeJS.ProcessEnv): PullRequest {
  const source = asString(env.CI_MERGE_REQUEST_SOURCE_PROJECT_URL);
  return {
    baseBranch: asString(env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME),
    baseSha:
      asString(env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA) ??
      asString(env.CI_MERGE_REQUEST_DIFF_BASE_SHA),
    headBranch: asString(env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME),
    headSha: asString(env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA) ?? asString(env.CI_COMMIT_SHA),
    forkUrl: source && source !== env.CI_PROJECT_URL ? `${source}.git` : undefined,
  };
}
