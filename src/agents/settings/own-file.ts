import { UnusableSettings } from '../../base/errors.js';
import type { TextSettingsFile } from '../hook-setup.js';

/** A file that is ours alone. One at that path that lacks `sign` is the user's, and is left alone. */
export function ownFile(path: string, content: string, sign: string): TextSettingsFile {
  return {
    path,
    adding(text, name) {
      if (text?.replaceAll('\r\n', '\n') === content) return text;
      if (!text?.trim() || text.includes(sign)) return content;
      throw new UnusableSettings(`${name} is not Backstory's.`, 'Give that file another name.');
    },
    removing: (text) => (text.includes(sign) ? undefined : text),
  };
}
