import type { PageScreen } from '../screen.js';

const KEYS = `
  ↓ ↑, j k                  Move by a line
  Space, PgDn PgUp, ^F ^B   Move by a page; ^D and ^U by half of one
  g G, Home End             Go to the start, or the end
  Enter, →, l               Open
  Esc, ←, h                 Go back
  1 to 5, Tab               Switch between the tabs
  /                         Search as you type; Enter keeps it, Esc clears it
  n N                       The next match on a page, or the one before
  t T, f F                  The next turn or failure, or the one before
  ^R                        Load again
  q, ^C                     Quit

  While you type: ← → Home End move, ^W erases a word, ^U all before the cursor.
  The last line names the other keys that a screen has.`;

export const helpScreen: PageScreen = {
  kind: 'page',
  title: 'Keys',
  load: () => Promise.resolve(KEYS.split('\n')),
};
