import { existsSync, readFileSync, statSync } from 'node:fs';
import { BackstoryError } from '../base/errors.js';
import { distinct } from '../base/groups.js';
import type { GitConfig } from '../git/repository.js';
import { type Embeddings, embeddingsFrom } from './embeddings.js';
import { PROJECT_FILES, settingsFiles, userSettingsFile } from './environment.js';
import { type Settings, settingsSchema } from './schema.js';

export { PROJECT_FILE, PROJECT_FILES } from './environment.js';

const DEFAULT_BUDGET = 2000;

export interface Config {
  /** `summary` stores no patches and no output. */
  capture: 'full' | 'summary';
  /** Hooks show the person no line of their own, but for a lesson that waits for their word. */
  quiet: boolean;
  commands: NonNullable<Settings['commands']>;
  redact: { terms: string[]; patterns: string[]; patternNames: string[] };
  /** `mine` recalls only what this user wrote or accepted. `budget` is characters an injection. */
  memory: { trust: 'team' | 'mine'; budget: number };
  /**
   * `ask`: the agent is asked to save lessons. `trial`: one that words a correction is recalled at
   * once. `distill`: a session's end runs `learn distill`.
   */
  lessons: { ask: boolean; trial: boolean; distill: boolean };
  /** What `check` requires. */
  check: { tools: string[]; variables: string[] };
  /** By model. The user's own come before the project's. */
  prices: NonNullable<Settings['prices']>;
  /** Set only when the user's own configuration names an endpoint. */
  embeddings?: Embeddings;
  /** Each source's own, the user's first. `pullSettings` says what a committed file may ask for. */
  pull: (NonNullable<Settings['pull']> & { place: string })[];
  warnings: string[];
}

/** One source's settings, and where a person finds its patterns. */
type Layer = Settings & { place: string };

/** Joins the user's file, the checkout's file and git's config. Lists add up; privacy wins. */
export async function loadConfig(workTree: string | undefined, git: GitConfig): Promise<Config> {
  const userFile = userSettingsFile();
  const files = settingsFiles(workTree).filter(({ path }) => existsSync(path));

  const layers: Layer[] = [{ ...settingsInGit(git), place: 'git config backstory.redactPattern' }];
  const warnings: string[] = [];
  for (const { name, path } of files) {
    if (statSync(path).isDirectory()) {
      throw new BackstoryError(`${name} is a folder.`, 'Make it a file, or remove it.');
    }
    const { parseSettings } = await import('./settings-file.js');
    const parsed = parseSettings(readFileSync(path, 'utf8'), name);
    layers.push({ ...parsed.settings, place: name });
    warnings.push(...parsed.warnings);
  }
  // Prompts go to this endpoint, so nobody who can commit a file may choose it.
  for (const { place } of layers.filter((layer) => layer.embeddings && !isOwn(layer))) {
    warnings.push(
      `${place}: "embeddings" is ignored. It counts only in ${userFile} or git config.`,
    );
  }
  for (const { place } of layers.filter((layer) => layer.lessons?.distill && !isOwn(layer))) {
    warnings.push(
      `${place}: "lessons.distill" is ignored, since it spends each user's tokens. It counts only in ${userFile} or git config.`,
    );
  }
  const { embeddings, problem } = embeddingsFrom(layers.filter(isOwn).map((own) => own.embeddings));
  if (problem) warnings.push(problem);
  return { ...combine(layers), embeddings, warnings };
}

/** For work that withholds or deletes, which a mistake in the settings must never hold up. */
export async function loadConfigIfValid(workTree: string | undefined, git: GitConfig) {
  return loadConfig(workTree, git).catch((error: unknown): Config => {
    if (!(error instanceof BackstoryError)) throw error;
    return { ...combine([]), warnings: [] };
  });
}

/** `Name <email>`, as git would sign a commit, and something still when git would refuse to. */
export function authorOf(git: GitConfig): string {
  const { env } = process;
  const name = env.GIT_AUTHOR_NAME || git.get('user.name')?.at(-1);
  const email = env.GIT_AUTHOR_EMAIL || git.get('user.email')?.at(-1) || env.EMAIL;
  return `${name || env.USER || env.USERNAME || 'unknown'}${email ? ` <${email}>` : ''}`;
}

function settingsInGit(git: GitConfig): Settings {
  const parsed = settingsSchema.safeParse({
    capture: git.get('backstory.capture')?.at(-1),
    quiet: git.get('backstory.quiet')?.at(-1),
    memory: {
      trust: git.get('backstory.memory.trust')?.at(-1),
      budget: git.get('backstory.memory.budget')?.at(-1),
    },
    lessons: {
      ask: git.get('backstory.lessons.ask')?.at(-1),
      trial: git.get('backstory.lessons.trial')?.at(-1),
      distill: git.get('backstory.lessons.distill')?.at(-1),
    },
    embeddings: {
      url: git.get('backstory.embeddings.url')?.at(-1),
      model: git.get('backstory.embeddings.model')?.at(-1),
      similarity: git.get('backstory.embeddings.similarity')?.at(-1),
    },
    pull: {
      stagingdir: git.get('backstory.pull.stagingdir')?.at(-1),
      checkpointtargets: git.get('backstory.pull.checkpointtargets'),
    },
    redact: {
      terms: git.get('backstory.redactterm'),
      patterns: git.get('backstory.redactpattern'),
    },
  });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new BackstoryError(
    `git config backstory.${issue?.path.join('.') ?? ''} ${issue?.message ?? 'is invalid'}.`,
    'Correct it with git config. Nothing is lost meanwhile.',
  );
}

/** Lists add up. */
export function joinedRules(
  all: readonly (Partial<Record<string, readonly string[]>> | undefined)[],
): Config['commands'] {
  const joined: Record<string, string[]> = {};
  for (const [kind, rules] of all.flatMap((each) => Object.entries(each ?? {}))) {
    joined[kind] = [...(joined[kind] ?? []), ...(rules ?? [])];
  }
  return joined;
}

function isOwn({ place }: Layer): boolean {
  return !PROJECT_FILES.includes(place);
}

function combine(layers: readonly Layer[]): Omit<Config, 'warnings'> {
  return {
    capture: layers.some((layer) => layer.capture === 'summary') ? 'summary' : 'full',
    quiet: distinct([...layers.filter(isOwn), ...layers].map(({ quiet }) => quiet))[0] ?? false,
    commands: joinedRules(layers.map(({ commands }) => commands)),
    check: {
      tools: layers.flatMap((layer) => layer.check?.tools ?? []),
      variables: layers.flatMap((layer) => layer.check?.variables ?? []),
    },
    pull: layers.map(({ pull, place }) => ({ ...pull, place })),
    prices: Object.fromEntries(
      layers.toReversed().flatMap(({ prices }) => Object.entries(prices ?? {})),
    ),
    memory: {
      trust: layers.some((layer) => layer.memory?.trust === 'mine') ? 'mine' : 'team',
      budget: layers.find((layer) => layer.memory?.budget)?.memory?.budget ?? DEFAULT_BUDGET,
    },
    lessons: {
      ask: !layers.some(({ lessons }) => lessons?.ask === false),
      trial: !layers.some(({ lessons }) => lessons?.trial === false),
      distill: distinct(layers.filter(isOwn).map(({ lessons }) => lessons?.distill))[0] ?? false,
    },
    redact: {
      terms: layers.flatMap((layer) => layer.redact?.terms ?? []),
      patterns: layers.flatMap((layer) => layer.redact?.patterns ?? []),
      patternNames: layers.flatMap(({ redact, place }) =>
        (redact?.patterns ?? []).map((_, index) => `${index + 1} in ${place}`),
      ),
    },
  };
}
