import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const PROJECT_FILE = '.backstory.yml';
export const USUAL_BRANCHES = ['main', 'master', 'trunk'];
export const PROJECT_FILES = [PROJECT_FILE, '.backstory.yaml'];

function variable(name: string): string | undefined {
  return process.env[name] || undefined;
}

function isSwitchedOff(name: string): boolean {
  return /^(0|false|off|no)$/i.test(variable(name)?.trim() ?? '');
}

export function captureIsOff(): boolean {
  return isSwitchedOff('BACKSTORY_CAPTURE');
}

export function recallIsOff(): boolean {
  return isSwitchedOff('BACKSTORY_RECALL');
}

/** The bare repository that holds the user's global learnings. */
export function globalMemoryPath(): string {
  return join(backstoryHome(), 'memory.git');
}

export function userSettingsFile(): string {
  return join(backstoryHome(), 'config.yml');
}

export function backstoryHome(): string {
  return resolve(variable('BACKSTORY_HOME') ?? join(homedir(), '.backstory'));
}

/** Several homes may share one, as the tests' scratch homes do. */
export function codeCacheFolder(): string {
  return variable('BACKSTORY_CODE_CACHE') ?? join(backstoryHome(), 'cache', 'code');
}

/** A folder that every flush keeps current for bots that read files. */
export function logDirectory(): string | undefined {
  return variable('BACKSTORY_LOG_DIR') ?? variable('SHIT_LOG_DIR');
}

/** A CI's own token is offered only to the server that issued it. */
export function credentialsFor(url: string): { token?: string; username?: string } {
  const isAt = (server: string | undefined) =>
    server !== undefined &&
    [url, server].every((each) => URL.canParse(each)) &&
    new URL(url).origin === new URL(server).origin;
  const [ours, github, gitlab] = ['BACKSTORY_TOKEN', 'GITHUB_TOKEN', 'CI_JOB_TOKEN'].map(variable);
  if (ours) return { token: ours };
  if (github && isAt(variable('GITHUB_SERVER_URL') ?? 'https://github.com')) {
    return { token: github };
  }
  if (gitlab && isAt(variable('CI_SERVER_URL'))) {
    return { token: gitlab, username: 'gitlab-ci-token' };
  }
  return {};
}

export const PRICES_VARIABLE = 'BACKSTORY_PRICES_URL';

/** A mirror or a file that `cost --update-prices` reads instead. */
export function pricesSource(): string | undefined {
  return variable(PRICES_VARIABLE)?.trim();
}

export function downloadedPricesFile(): string {
  return join(backstoryHome(), 'prices.json');
}

export const SLACK_VARIABLE = 'BACKSTORY_SLACK_WEBHOOK_URL';

export function slackWebhook(): string | undefined {
  return variable(SLACK_VARIABLE) ?? variable('SLACK_WEBHOOK_URL');
}

/** The files that may hold settings, the user's first. `name` is what messages call one. */
export function settingsFiles(workTree: string | undefined): { name: string; path: string }[] {
  const own = userSettingsFile();
  const project = workTree
    ? PROJECT_FILES.map((name) => ({ name, path: join(workTree, name) }))
    : [];
  return [{ name: own, path: own }, ...project];
}
