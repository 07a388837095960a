export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 2 : 0)} MB`;
export const kilobytes = (bytes) => `${(bytes / 1e3).toFixed(1)} KB`;
export const number = (value) => value.toLocaleString('en-US');
export const verdict = (target, isMet) => `${target}: ${isMet ? 'met' : 'MISSED'}`;

export function printTable(title, rows) {
  const widthOf = (column) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  console.log(`\n${title}`);
  for (const row of rows) {
    console.log(`  ${row.map((cell, at) => cell.padEnd(widthOf(at))).join('  ')}`.trimEnd());
  }
}

/** Each result as a ratio of the first. A result may have targets: `maxRatio` and `maxBytes`. */
export function printRace(title, results) {
  const [baseline] = results;
  const rows = results.map((result) => {
    const { name, wallMs, cpuMs, peakBytes, maxRatio, maxBytes } = result;
    const ratio = wallMs / baseline.wallMs;
    const targets = [
      result.note,
      maxRatio && verdict(`at most ${maxRatio}x`, ratio <= maxRatio),
      maxRatio && verdict('by CPU', cpuMs / baseline.cpuMs <= maxRatio),
      maxBytes && verdict(`under ${megabytes(maxBytes)}`, peakBytes < maxBytes),
    ];
    return [
      name,
      `${wallMs.toFixed(0)} ms`,
      `${ratio.toFixed(2)}x`,
      `${cpuMs.toFixed(0)} ms`,
      `${(cpuMs / baseline.cpuMs).toFixed(2)}x`,
      peakBytes ? megabytes(peakBytes) : '',
      targets.filter(Boolean).join('; '),
    ];
  });
  printTable(title, [['', 'wall', 'ratio', 'CPU', 'ratio', 'memory'], ...rows]);
}
