import { spawnSync } from 'node:child_process';
import { errorLine } from '../../analysis/commands/error-line.js';
import { asObject, asString } from '../../base/json.js';
import { redactBuiltIn } from '../../redact/redactor.js';
import { fail, ok, warn, type Diagnostic } from '../runner.js';
import { packageManagerOf } from './dependencies/node-locks.js';
import type { Inspection, ProjectFiles } from './inspection.js';

/** A file, what it must hold, and the command that follows from that. */
const SIGNS: [file: string, holds: RegExp, command: string][] = [
  ['Makefile', /^test\s*:(?!=)/m, 'make test'],
  ['justfile', /^@?test\b[^=\n]*:/m, 'just test'],
  ['Cargo.toml', /^/, 'cargo test'],
  ['go.mod', /^/, 'go test ./...'],
  ['uv.lock', /^name = "pytest"/m, 'uv run pytest'],
  ['poetry.lock', /^name = "pytest"/m, 'poetry run pytest'],
  ['pytest.ini', /^/, 'pytest'],
  ['pyproject.toml', /pytest/, 'pytest'],
  ['requirements.txt', /^pytest\b/im, 'pytest'],
  ['tox.ini', /^/, 'tox'],
  ['manage.py', /django/i, 'python manage.py test'],
  ['gradlew', /^/, './gradlew test'],
  ['pom.xml', /^/, 'mvn test'],
  ['Gemfile', /rspec/, 'bundle exec rspec'],
  ['Rakefile', /^/, 'bundle exec rake test'],
  ['composer.json', /"test"\s*:/, 'composer test'],
  ['mix.exs', /^/, 'mix test'],
  ['Package.swift', /^/, 'swift test'],
];
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

export async function checkTests({
  files,
  runsTests,
  ...inspection
}: Inspection): Promise<Diagnostic[]> {
  const configured = (await inspection.config()).commands.test?.find(
    (command) => !command.includes('*'),
  );
  const command = configured ?? testCommandIn(files);
  if (command === undefined) {
    return [
      warn(
        'No test command was found, so an agent cannot check its work.',
        'Name yours in .backstory.yml: "commands: {test: <command>}"',
      ),
    ];
  }
  if (!runsTests) return [ok(`"${command}" runs them. To try it, add --run-tests.`)];

  const options = { cwd: files.root, shell: true, input: '', maxBuffer: MAX_OUTPUT_BYTES };
  const { status, stdout, stderr } = spawnSync(command, { ...options, encoding: 'utf8' });
  if (status === 0) return [ok(`"${command}" passes.`)];
  const cause = redactBuiltIn(errorLine(`${stdout}\n${stderr}`) ?? `exit ${status ?? '?'}`);
  return [
    fail(
      `"${command}" fails: ${cause}`,
      'Fix that first, or tell the agent that it fails already.',
    ),
  ];
}

function testCommandIn(files: ProjectFiles): string | undefined {
  const script = asString(asObject(files.parsed('package.json').scripts).test);
  if (script && !script.includes('no test specified')) {
    const { program } = packageManagerOf(files);
    return program === 'bun' ? 'bun run test' : `${program} test`;
  }
  return SIGNS.find(([file, holds]) => files.has(file) && holds.test(files.text(file) ?? ''))?.[2];
}
