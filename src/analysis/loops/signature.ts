const LONGEST_LINE = 400;
const LONGEST_SIGNATURE = 200;
/** Fewer words, such as "exit status 1", would fit any failure. */
const FEWEST_WORDS = 3;
/** Teammates use different shells, and each words the same complaint in its own way. */
const SHELL_NAME = /^(?:\S*\b(?:ba|da|z)?sh|\(eval\)):(?: ?(?:line )?\d+:)? /;
const MISSING_PROGRAM = /^(\S+): (?:command )?not found$/;

/** An error line without what differs from run to run and machine to machine. */
export function signatureOf(line: string): string | undefined {
  // eslint-disable-next-line no-control-regex
  const plain = line.slice(0, LONGEST_LINE).replace(/\x1b\[[0-9;]*m/g, '');
  const words = plain
    .trim()
    .replace(SHELL_NAME, '')
    .replace(MISSING_PROGRAM, 'command not found $1')
    .toLowerCase()
    .split(/[\s'"`()[\]{}<>,;:=…]+/)
    .map((word) => word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1))
    .map((word) => word.replace(/\.+$/, ''))
    .filter((word) => /[a-z\u0080-\uffff]/.test(word) && !isVariable(word));
  return words.length >= FEWEST_WORDS ? words.join(' ').slice(0, LONGEST_SIGNATURE) : undefined;
}

/** Amounts, times, addresses and hashes. An error code such as `ts2307` starts with letters, and stays. */
function isVariable(word: string): boolean {
  return /^\d/.test(word) || /^(?=.*\d)[0-9a-f-]{7,}$/.test(word);
}

/** A test's name alone, as in "FAIL: TestTotal", is too short for a signature and still one failure. */
export function failureIdentity(error = ''): string | undefined {
  const words = error.replace(/[\d.]+m?s\b|\d+/g, '').match(/[A-Za-z_][\w/.-]+/g) ?? [];
  const isSpecific = words.some(
    (word) => !/^(exit|code|status|error|fail(ed|ure)?|command|with|tests?|issues?)$/i.test(word),
  );
  return isSpecific ? (signatureOf(error) ?? words.join(' ')) : undefined;
}
