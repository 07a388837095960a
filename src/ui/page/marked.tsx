/** The text, with what was searched for marked. */
export function Marked({ text, pattern }: { text: string; pattern: RegExp | undefined }) {
  if (!pattern) return <>{text}</>;
  // With a group, every second piece is a match.
  const pieces = text.split(new RegExp(`(${pattern.source})`, 'i'));
  return <>{pieces.map((piece, at) => (at % 2 === 1 ? <mark key={at}>{piece}</mark> : piece))}</>;
}

/** A path that breaks after a slash, where it must break. */
export function Path({ path, pattern }: { path: string; pattern?: RegExp | undefined }) {
  const pieces = path.split(/(?<=\/)/).flatMap((piece, at) => [piece, <wbr key={at} />]);
  return <code>{pattern?.test(path) ? <Marked text={path} pattern={pattern} /> : pieces}</code>;
}

/** A lesson's text, with what it has in backticks set as code. */
export function Prose({ text }: { text: string }) {
  const pieces = text.split(/`([^`]+)`/);
  return <>{pieces.map((piece, at) => (at % 2 === 1 ? <code key={at}>{piece}</code> : piece))}</>;
}
