import type { Finding } from './findings.js';

const TOKEN = /\b(?:gh[pousr]_|sk-ant-|AKIA)[\w-]{16,}/g;

export function findBuiltIn(text: string): Finding[] {
  return Array.from(text.matchAll(TOKEN), (match) => ({
    start: match.index,
    end: match.index + match[0].length,
    kind: 'token',
  }));
}
