import { shortHash } from '../../base/hash.js';
import type { ObjectReader } from '../../git/object-reader.js';
import type { Finding } from '../report.js';
import { RULES } from '../rules/index.js';
import { lineHash } from './line-hash.js';
import type { Report } from './outline.js';

/** SARIF 2.1.0. */
export async function reviewSarif(report: Report & { head: string }, objects: ObjectReader) {
  const { verdict, addedLines, attributedLines, files, problems } = report;
  const rules = RULES.map(({ id, description, level }) => ({
    id,
    shortDescription: { text: description },
    defaultConfiguration: { level },
  }));
  const notifications = problems.map((problem) => ({
    level: 'warning',
    message: { text: literal(problem) },
  }));
  const results = [];
  for (const finding of report.findings) {
    // Code scanning refuses a result with no place, so one about the whole diff goes on its first file.
    const path = finding.path ?? files[0]?.path;
    const content = path === undefined ? undefined : await objects.readBlob(report.head, path);
    results.push(resultOf(finding, { path, text: content?.toString() }));
  }
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Backstory', rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        results,
        properties: { verdict, addedLines, attributedLines },
      },
    ],
  };
}

function resultOf(
  { rule, level, message, quote, path, line, session, event }: Finding,
  file: { path?: string; text?: string },
) {
  const uri = (file.path ?? '').split('/').map(encodeURIComponent).join('/');
  return {
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ id }) => id === rule),
    level,
    message: { text: literal(quote ? `${message} ${quote}` : message) },
    locations: uri
      ? [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: line ?? 1 } } }]
      : [],
    partialFingerprints: {
      primaryLocationLineHash: lineHash(file.text ?? '', line ?? 1),
      'backstory/v1': shortHash(JSON.stringify([rule, path, event]), 16),
    },
    properties: { session, event },
  };
}

/** In a message, brackets make a link and braces a placeholder. */
function literal(text: string): string {
  return text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');
}
