import { variablesInDotenv } from '../../base/dotenv.js';
import { counted, listed } from '../../base/text.js';
import { fail, ok, warn, type Diagnostic } from '../runner.js';
import type { Inspection } from './inspection.js';

const EXAMPLES = ['.env.example', '.env.sample', '.env.template', '.env.dist'];
const IN_USE = ['.env', '.env.local', '.env.development', '.env.development.local'];
const NAMES_SHOWN = 6;

/** It speaks of names, and never of values. */
export async function checkVariables({ files, ...inspection }: Inspection): Promise<Diagnostic[]> {
  const variablesOf = (file: string) =>
    variablesInDotenv(files.text(file) ?? '').filter(({ isCommentedOut }) => !isCommentedOut);
  const own = IN_USE.flatMap(variablesOf);
  const isSet = (name: string) =>
    Boolean(process.env[name]) || own.some((each) => each.name === name && each.values[0]);
  const required = (await inspection.config()).check.variables;
  const example = EXAMPLES.find((file) => files.has(file));
  const suggested = example ? variablesOf(example).map(({ name }) => name) : [];

  const findings: Diagnostic[] = [];
  const missing = required.filter((name) => !isSet(name));
  if (missing.length > 0) {
    findings.push(
      fail(
        `Required, and not set: ${listed(missing, NAMES_SHOWN)}.`,
        'Export each, or put it in .env.',
      ),
    );
  }
  // One that was left empty in .env has been thought of.
  const unset = suggested.filter(
    (name) => !isSet(name) && !missing.includes(name) && !own.some((each) => each.name === name),
  );
  if (example && unset.length > 0) {
    findings.push(
      warn(
        `In ${example}, and not set: ${listed(unset, NAMES_SHOWN)}.`,
        'Export each, or put it in .env.',
      ),
    );
  }
  if (findings.length > 0) return findings;
  const count = new Set([...required, ...suggested]).size;
  return [
    ok(
      count > 0
        ? `${counted(count, 'variable')} needed, and none missing.`
        : 'None is known to be needed.',
    ),
  ];
}
