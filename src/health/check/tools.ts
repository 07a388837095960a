import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { asObject, asString } from '../../base/json.js';
import { findProgram } from '../../base/programs.js';
import { fail, ok, warn, type Diagnostic } from '../runner.js';
import { packageManagerOf } from './dependencies/node-locks.js';
import type { Inspection, ProjectFiles } from './inspection.js';

/** The program that a file at the root calls for. */
const NEEDED_BY = {
  'uv.lock': 'uv',
  'poetry.lock': 'poetry',
  'pdm.lock': 'pdm',
  'Cargo.toml': 'cargo',
  'go.mod': 'go',
  Gemfile: 'bundle',
  'composer.json': 'composer',
  'pom.xml': 'java',
  gradlew: 'java',
  'mix.exs': 'mix',
  Makefile: 'make',
  justfile: 'just',
};

/** It looks for programs, and starts none. */
export async function checkTools({ files, ...inspection }: Inspection): Promise<Diagnostic[]> {
  const required = (await inspection.config()).check.tools;
  const implied = new Map(
    Object.entries(NEEDED_BY).flatMap(([file, program]) =>
      files.has(file) ? [[program, file] as const] : [],
    ),
  );
  if (files.has('package.json')) implied.set(packageManagerOf(files).program, 'package.json');

  const tools = [...new Set([...required, ...implied.keys()])];
  const findings = tools
    .filter((tool) => !findProgram(tool))
    .map((tool) =>
      required.includes(tool)
        ? fail(`${tool} is required, and is not on PATH.`, `Install ${tool}.`)
        : warn(
            `${tool} is not on PATH, and ${implied.get(tool) ?? ''} calls for it.`,
            `Install ${tool}.`,
          ),
    );
  findings.push(...otherNode(files));
  if (findings.length > 0) return findings;
  return [ok(tools.length > 0 ? `On PATH: ${tools.join(', ')}.` : 'None is known to be needed.')];
}

function otherNode(files: ProjectFiles): Diagnostic[] {
  const ranges = {
    'package.json': asString(asObject(files.parsed('package.json').engines).node),
    '.nvmrc': files.text('.nvmrc')?.replace(/#.*/g, '').trim(),
    '.node-version': files.text('.node-version')?.trim(),
  };
  const { node } = process.versions;
  return Object.entries(ranges).flatMap(([file, range]) =>
    range && validRange(range) && !satisfies(node, range)
      ? warn(`Node is ${node}, and ${file} asks for ${range}.`, 'Switch to that version.')
      : [],
  );
}
