import type { JsonSettingsFile, SettingsFile, TextSettingsFile } from '../agents/hook-setup.js';
import { addEntries, blanksIn, removeEntries, type Blanks } from '../agents/settings/entries.js';
import { JsonDocument } from '../agents/settings/json-document.js';
import { isBlank } from '../agents/settings/json-edits.js';

/** The text of a settings file, whatever its format. */
export interface SettingsEditor {
  holdsOurs: boolean;
  holdsNothing: boolean;
  blanks: Blanks;
  rejectedLine?: number;
  withOurs(): string;
  withoutOurs(blanks: Blanks): { text: string; holdsNothing: boolean };
}

export function editorOf(file: SettingsFile, text: string | undefined, name: string) {
  return 'entries' in file ? jsonEditor(file, text, name) : textEditor(file, text, name);
}

function jsonEditor(
  file: JsonSettingsFile,
  text: string | undefined,
  name: string,
): SettingsEditor {
  const document = new JsonDocument(text?.trim() ? text : '{}\n', name);
  return {
    holdsOurs: file.findOurs(document.value).length > 0,
    holdsNothing: holdsNothing(document),
    blanks: blanksIn(document, file),
    rejectedLine: file.allowsComments ? undefined : document.firstLenientLine(),
    withOurs: () => addEntries(document, file).text,
    withoutOurs(blanks) {
      const rest = removeEntries(document, file, blanks);
      return { text: rest.text, holdsNothing: holdsNothing(rest) };
    },
  };
}

function holdsNothing(document: JsonDocument): boolean {
  return isBlank(document, document.root) && document.text.trim().length === document.root.length;
}

function textEditor(
  file: TextSettingsFile,
  text: string | undefined,
  name: string,
): SettingsEditor {
  const rest = text === undefined ? undefined : file.removing(text, name);
  return {
    holdsOurs: rest !== text,
    holdsNothing: !text?.trim(),
    blanks: {},
    withOurs: () => file.adding(text, name),
    withoutOurs: () => ({ text: rest ?? '', holdsNothing: !rest?.trim() }),
  };
}
