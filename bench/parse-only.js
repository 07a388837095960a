// The baseline of an import: reads the files that stdin lists, and parses every line.
import { readFileSync } from 'node:fs';

let parsed = 0;
for (const path of JSON.parse(readFileSync(0, 'utf8'))) {
  const bytes = readFileSync(path);
  for (let start = 0; start < bytes.length;) {
    const newline = bytes.indexOf(0x0a, start);
    const end = newline < 0 ? bytes.length : newline;
    try {
      JSON.parse(bytes.toString('utf8', start, end));
      parsed++;
    } catch {
      // Real transcripts have torn lines.
    }
    start = end + 1;
  }
}
console.log(parsed);
