/**
 * The privacy rules that are in force as a hook fires. Its event is stored later, maybe by another
 * process, after a checkout or once the worktree is gone. So they go into the spool with it.
 */
import { existsSync } from 'node:fs';
import { basename, dirname, join, posix, relative, resolve, sep } from 'node:path';
import { checksum } from '../../base/checksum.js';
import { asObject, parseJson } from '../../base/json.js';
import {
  changeMark,
  listIfPresent,
  readIfPresent,
  writeIfPossible,
} from '../../base/private-files.js';
import { BUILD } from '../../config/build.js';
import { PROJECT_FILES, userSettingsFile } from '../../config/environment.js';
import { escapeSessionId } from '../../events/session-key.js';
import {
  configState,
  inUserGitFolder,
  mayHaveSetting,
  readConfigFiles,
  withHome,
} from '../../git/config-files.js';
import { locateCheckout, type CheckoutLocation } from '../../git/locate.js';
import {
  findRuleFiles,
  isIgnoreFile,
  readRuleFile,
  withNewRuleFiles,
  type RuleFiles,
} from './rule-files.js';

export const RULES_CACHE_FOLDER = 'rules';

export interface CheckoutRules {
  /** The text of each settings file, by its whole path. */
  settings: Record<string, string>;
  /** What git's config says. The terms are fingerprints. */
  git: { isSummary: boolean; terms: string[]; patterns: string[]; excludesFile?: string };
  /** The text of each `.gitignore`, by its path in the checkout. */
  ignores: Record<string, string>;
  /** The text of `core.excludesFile` and then of `info/exclude`. */
  exclude: string;
  /** Fingerprints of the secrets in its `.env` files. */
  secrets: string[];
}

export interface RulesNote {
  /** The session's own checkout, and any other of the repository's that the event names. */
  checkouts: CheckoutRules[];
  /** Fingerprints of the agent's secret variables. */
  secrets: string[];
}

/** What the last hook found in a checkout, which spares the next one all but some `stat`s. */
interface Watch {
  /** While this stays the same, git need not be asked again. */
  survey: string;
  found: RuleFiles;
  marks: string;
  /** The settings may hold secret terms, so they are read each time. */
  rules: Omit<CheckoutRules, 'settings'>;
}

export interface Occasion {
  checkout: CheckoutLocation;
  /** Sessions that run side by side each have variables of their own. */
  sessionId: string;
  /** The agent's directory, and those of the files that it has touched. */
  directories: readonly string[];
  /** The start of the payload, which may name another worktree. */
  text: string;
  isStart: boolean;
}

export async function noteRules(occasion: Occasion): Promise<RulesNote> {
  const checkouts: CheckoutRules[] = [];
  for (const checkout of [occasion.checkout, ...otherCheckoutsNamed(occasion)]) {
    checkouts.push({ ...(await rulesOf(checkout, occasion)), settings: settingsOf(checkout) });
  }
  return { checkouts, secrets: await fingerprintsOfVariables(occasion) };
}

function cachePath({ commonDir }: CheckoutLocation, name: string): string {
  return join(commonDir, 'backstory', 'cache', RULES_CACHE_FOLDER, escapeSessionId(name));
}

/** Telling secrets from other variables takes a tenth of a hook's time, so the answer is kept. */
async function fingerprintsOfVariables({ checkout, sessionId }: Occasion): Promise<string[]> {
  const path = cachePath(checkout, `variables-${sessionId}`);
  const stamp = `${BUILD} ${checksum(JSON.stringify(process.env))}`;
  const [savedStamp, ...saved] = readIfPresent(path)?.split('\n') ?? [];
  if (savedStamp === stamp) return saved;
  const fingerprints = (await import('./secret-values.js')).fingerprintsInEnvironment();
  writeIfPossible(path, [stamp, ...fingerprints].join('\n'));
  return fingerprints;
}

async function rulesOf(checkout: CheckoutLocation, { directories, isStart }: Occasion) {
  const { workTree, gitDirectory } = checkout;
  const path = cachePath(checkout, workTree);
  const savedText = readIfPresent(path) ?? '';
  const survey = () =>
    `${BUILD} ${checksum(configState(checkout))} ${changeMark(join(gitDirectory, 'HEAD'))}`;
  const saved = asObject(parseJson(savedText));
  // This very build wrote it, so it has the right shape.
  const last = !isStart && saved.survey === survey() ? (saved as unknown as Watch) : undefined;

  const [git, known] = last
    ? [last.rules.git, last.found]
    : await Promise.all([privacySettingsInGit(checkout, isStart), findRuleFiles(workTree)]);
  const near = directories.flatMap((directory) => foldersDownTo(workTree, directory));
  const found = withNewRuleFiles(workTree, known, near);
  const excludes = excludeFiles(checkout, git);
  const watched = [...excludes, ...found.files.map((file) => `${workTree}/${file}`)];
  const marks = watched.map(changeMark).join(' ');

  const read = async (): Promise<Watch['rules']> => ({
    git,
    ignores: textsOf(found.files.filter(isIgnoreFile), (file) =>
      readRuleFile(join(workTree, file)),
    ),
    exclude: excludes.map((file) => readRuleFile(file) ?? '').join('\n'),
    secrets: (await import('./secret-values.js')).fingerprintsInFiles(workTree, found),
  });
  const rules = last?.marks === marks ? last.rules : await read();
  const text = JSON.stringify({ survey: last?.survey ?? survey(), found, marks, rules });
  if (text !== savedText) writeIfPossible(path, text);
  return rules;
}

function settingsOf({ workTree }: CheckoutLocation): CheckoutRules['settings'] {
  const paths = [userSettingsFile(), ...PROJECT_FILES.map((name) => join(workTree, name))];
  return textsOf(paths.filter(existsSync), readIfPresent);
}

/** A start always asks, since only git knows where its system-wide file lies. */
async function privacySettingsInGit(checkout: CheckoutLocation, isStart: boolean) {
  const mayMatter = isStart || mayHaveSetting(checkout, /capture|redact|excludesfile/i);
  const settings = mayMatter ? await readConfigFiles(checkout) : [];
  const valuesOf = (wanted: string) =>
    settings.filter(([name]) => name === wanted).map(([, value]) => value);
  const { termFingerprints } = await import('./fingerprints.js');
  return {
    isSummary: (valuesOf('backstory.capture').at(-1) ?? 'full').trim().toLowerCase() !== 'full',
    terms: termFingerprints(valuesOf('backstory.redactterm')),
    patterns: valuesOf('backstory.redactpattern'),
    excludesFile: valuesOf('core.excludesfile').at(-1),
  };
}

/** In the order in which git applies them. */
function excludeFiles({ workTree, commonDir }: CheckoutLocation, git: CheckoutRules['git']) {
  const given = git.excludesFile;
  const own = given === undefined ? inUserGitFolder('ignore') : resolve(workTree, withHome(given));
  return [own, join(commonDir, 'info', 'exclude')];
}

function textsOf(paths: readonly string[], read: (path: string) => string | undefined) {
  const texts: Record<string, string> = {};
  for (const path of paths) {
    const text = read(path);
    if (text) texts[path] = text;
  }
  return texts;
}

function foldersDownTo(workTree: string, directory: string): string[] {
  const names = relative(workTree, directory).split(sep);
  if (names[0] === '..') return [];
  return names.map((_, position) => posix.join(...names.slice(0, position + 1)));
}

/** An agent that has started in one worktree may well work in another. */
function otherCheckoutsNamed({ checkout, text }: Occasion): CheckoutLocation[] {
  const { commonDir, workTree } = checkout;
  if (!existsSync(join(commonDir, 'worktrees'))) return [];
  const linked = listIfPresent(join(commonDir, 'worktrees')).flatMap(
    (name) => readIfPresent(join(commonDir, 'worktrees', name, 'gitdir'))?.trim() ?? [],
  );
  // The session's own path may hold the name of the main checkout.
  const rest = text.replaceAll(`${workTree}/`, '/').replaceAll(`${workTree}"`, '"');
  const words = new Set(rest.split(/[\s/\\"';&|()]+/));
  return [commonDir, ...linked]
    .map((dotGit) => dirname(dotGit))
    .filter((root) => words.has(basename(root)) || rest.includes(`${root}/`))
    .flatMap((root) => locateCheckout(root) ?? [])
    .filter((other) => other.commonDir === commonDir && other.workTree !== workTree);
}
