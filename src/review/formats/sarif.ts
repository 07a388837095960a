import { shortHash } from '../../base/hash.js';
import type { Finding } from '../report.js';
import { RULES } from '../rules/index.js';
import type { Report } from './outline.js';

/** SARIF 2.1.0. */
export function reviewSarif(report: Report) {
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
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Backstory', rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        results: report.findings.map((finding) => resultOf(finding, files[0]?.path)),
        properties: { verdict, addedLines, attributedLines },
      },
    ],
  };
}

/** Code scanning refuses a result with no place, so one about the whole diff goes on its first file. */
function resultOf(
  { rule, level, message, quote, path, line, session, event }: Finding,
  firstPath = '',
) {
  const uri = (path ?? firstPath).split('/').map(encodeURIComponent).join('/');
  return {
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ id }) => id === rule),
    level,
    message: { text: literal(quote ? `${message} ${quote}` : message) },
    locations: uri
      ? [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: line ?? 1 } } }]
      : [],
    partialFingerprints: { 'backstory/v1': shortHash(JSON.stringify([rule, path, event]), 16) },
    properties: { session, event },
  };
}

/** In a message, brackets make a link and braces a placeholder. */
function literal(text: string): string {
  return text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');
}
