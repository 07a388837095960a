import type { AgentSetup, Checkout, SettingsFile } from '../agents/hook-setup.js';
import { addEntries, blanksIn, removeEntries } from '../agents/settings/entries.js';
import { JsonDocument, UnusableSettings } from '../agents/settings/json-document.js';
import { isBlank } from '../agents/settings/json-edits.js';
import { shownPath } from './checkout.js';
import type { FoundEmpty } from './init-note.js';
import { isLink, readUserFile, type FileChange } from './user-files.js';

/** One settings file as it stands, and what `init` and `uninstall` would make of it. */
export class Registration {
  readonly name: string;
  private readonly text: string | undefined;
  private readonly document: JsonDocument;

  /** Throws `UnusableSettings` for a file that does not parse. */
  constructor(
    readonly file: SettingsFile,
    checkout: Checkout,
  ) {
    this.name = shownPath(checkout, file.path);
    this.text = readUserFile(file.path, this.name);
    this.document = new JsonDocument(this.text?.trim() ? this.text : '{}\n', this.name);
  }

  get isPresent(): boolean {
    return this.file.findOurs(this.document.value).length > 0;
  }

  get isCurrent(): boolean {
    return this.adding().after === this.text;
  }

  /** The line that makes the agent pass over the whole file, if there is one. */
  get rejectedLine(): number | undefined {
    return this.file.allowsComments ? undefined : this.document.firstLenientLine();
  }

  adding(): FileChange {
    const after = addEntries(this.document, this.file).text;
    return { path: this.file.path, before: this.text, after };
  }

  /** What to remember before adding, given what an earlier `init` remembered. */
  foundEmpty(earlier: FoundEmpty): FoundEmpty {
    const blanks = blanksIn(this.document, this.file);
    if (this.isPresent) return { ...earlier, blanks: { ...earlier.blanks, ...blanks } };
    return { text: holdsNothing(this.document) ? this.text : undefined, blanks };
  }

  removing({ text, blanks = {} }: FoundEmpty): FileChange {
    const change = { path: this.file.path, before: this.text };
    if (!this.isPresent) return { ...change, after: this.text };
    const rest = removeEntries(this.document, this.file, blanks);
    if (!holdsNothing(rest)) return { ...change, after: rest.text };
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

/** Whether hooks, once registered, also run for a session that starts in a subdirectory. */
export function coversSubdirectories(setup: AgentSetup, checkout: Checkout): boolean {
  if (!setup.skipsSharedInSubdirectories) return true;
  return setup
    .files('local', checkout)
    .map((file) => tryRegistration(file, checkout))
    .some((local) => local instanceof Registration && local.isPresent);
}

function holdsNothing(document: JsonDocument): boolean {
  return isBlank(document, document.root) && document.text.trim().length === document.root.length;
}
