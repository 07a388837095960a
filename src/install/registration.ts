import {
  SCOPES,
  type AgentSetup,
  type Checkout,
  type Scope,
  type SettingsFile,
} from '../agents/hook-setup.js';
import { UnusableSettings } from '../base/errors.js';
import { isLink, readUserFile, type UserFileChange } from '../base/user-files.js';
import { shownPath } from './checkout.js';
import type { FoundEmpty } from './init-note.js';
import { editorOf, type SettingsEditor } from './settings-editors.js';

/** One settings file as it stands, and what `init` and `uninstall` would make of it. */
export class Registration {
  readonly name: string;
  private readonly text: string | undefined;
  private readonly editor: SettingsEditor;

  /** Throws `UnusableSettings` for a file that does not parse. */
  constructor(
    readonly file: SettingsFile,
    checkout: Checkout,
  ) {
    this.name = shownPath(checkout, file.path);
    this.text = readUserFile(file.path, this.name);
    this.editor = editorOf(file, this.text, this.name);
  }

  get isPresent(): boolean {
    return this.editor.holdsOurs;
  }

  get isCurrent(): boolean {
    return this.adding().after === this.text;
  }

  /** Whether it has commands as the first release wrote them, which only sh can run. */
  get hasShellOnlyHooks(): boolean {
    return this.text?.includes('2>&1 && backstory log') ?? false;
  }

  /** The line that makes the agent pass over the whole file, if there is one. */
  get rejectedLine(): number | undefined {
    return this.editor.rejectedLine;
  }

  adding(): UserFileChange {
    return { path: this.file.path, before: this.text, after: this.editor.withOurs() };
  }

  /** What to remember before adding, given what an earlier `init` remembered. */
  foundEmpty(earlier: FoundEmpty): FoundEmpty {
    const { blanks, holdsNothing } = this.editor;
    if (this.isPresent) return { ...earlier, blanks: { ...earlier.blanks, ...blanks } };
    if (holdsNothing) return { text: this.text, blanks };
    // The hooks may have gone into this same file a moment ago.
    return { text: earlier.text, blanks: { ...earlier.blanks, ...blanks } };
  }

  removing({ text, blanks = {} }: FoundEmpty): UserFileChange {
    const change = { path: this.file.path, before: this.text };
    if (!this.isPresent) return { ...change, after: this.text };
    const rest = this.editor.withoutOurs(blanks);
    if (!rest.holdsNothing) return { ...change, after: rest.text };
    return { ...change, after: text ?? (isLink(this.file.path) ? rest.text : undefined) };
  }
}

/** For callers that go on when one file cannot be used. */
export function tryRegistration(
  file: SettingsFile,
  checkout: Checkout,
): Registration | UnusableSettings {
  try {
    return new Registration(file, checkout);
  } catch (error) {
    if (error instanceof UnusableSettings) return error;
    throw error;
  }
}

/** Each file once, though an agent without local settings names the same one for both scopes. */
export function hookFiles(setup: AgentSetup, checkout: Checkout) {
  const all = SCOPES.flatMap((scope) =>
    setup.files(scope, checkout).map((file) => ({ file, scope })),
  );
  return all.filter(
    ({ file }, position) => all.findIndex((other) => other.file.path === file.path) === position,
  );
}

/** What to do about an agent that skips the hooks in a subdirectory. */
export function subdirectoryStep(setup: AgentSetup, checkout: Checkout): string {
  return hasLocalSettings(setup, checkout)
    ? 'To record there too: backstory init --local'
    : 'To record there too: backstory join';
}

export function hasLocalSettings(setup: AgentSetup, checkout: Checkout): boolean {
  return hookFiles(setup, checkout).some(({ scope }) => scope === 'local');
}

/** Whether hooks, once registered, also run for a session that starts in a subdirectory. */
export function coversSubdirectories(
  setup: AgentSetup,
  checkout: Checkout,
  adding?: Scope,
): boolean {
  if (!setup.skipsSharedInSubdirectories) return true;
  if (!hasLocalSettings(setup, checkout)) return false;
  if (adding === 'local') return true;
  return setup
    .files('local', checkout)
    .map((file) => tryRegistration(file, checkout))
    .some((local) => local instanceof Registration && local.isPresent);
}
