const LONGEST_LINE = 400;
const LONGEST_SIGNATURE = 200;
/** Fewer words, such as "exit status 1", would fit any failure. */
const FEWEST_WORDS = 3;

/** An error line without what differs from run to run and machine to machine. */
export function signatureOf(line: string): string | undefined {
  const words = line
    .slice(0, LONGEST_LINE)
    // eslint-disable-next-line no-control-regex
    .replace(/\x1b\[[0-9;]*m/g, '')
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
