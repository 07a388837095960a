import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { commandKinds } from '../../src/shell/kinds/classify.js';
import { commitsInOutput, committingSegments } from '../../src/shell/commits.js';
import { tellingOutput } from '../../src/analysis/commands/excerpt.js';
import { ownComplaints } from '../../src/shell/complaints.js';
import { fileChanges } from '../../src/shell/files/changes.js';
import { printsFileContent } from '../../src/shell/files/disclosure.js';
import { withholdWrites } from '../../src/shell/files/withhold.js';
import { judgeCommand } from '../../src/analysis/commands/outcome.js';
import { parseCommand } from '../../src/shell/parse.js';

describe('parseCommand', () => {
  test.each([
    ['cd x && FOO=1 npm test | tail -5', ['cd x', 'npm test', 'tail -5']],
    ['sudo -u me env A=1 timeout -k 1 60 nice -n 5 make', ['make']],
    ['time npx -y jest@29 --ci', ['jest --ci']],
    ['pnpm --filter web exec vitest run', ['vitest run']],
    ['uv run --with x python3.12 -m pytest -q', ['pytest -q']],
    ['docker compose -f a.yml exec -T web bundle exec rspec', ['rspec']],
    ['mise exec node@20 -- ./node_modules/.bin/tsc', ['tsc']],
    ['./gradlew test', ['gradle test']],
    ['git -C sub -c a=b commit -m "a b"', ['git commit -m a b']],
    [`bash -lc 'a; b' && c`, ['a', 'b', 'c']],
    ['for f in $(ls); do (wc "$f"); done', ['ls', 'wc $f']],
    ['command -v go', ['command -v go']],
    ['# npm test', []],
  ])('%s', (command, expected) => {
    expect(parseCommand(command).map((it) => [it.program, ...it.args].join(' '))).toEqual(expected);
  });

  test('joins segments to their neighbours, past a substitution', () => {
    const joins = parseCommand('a && b $(c) | d || e; f &').map((it) => [
      it.program,
      it.before,
      it.after,
    ]);
    expect(joins).toEqual([
      ['a', undefined, '&&'],
      ['c', '&&', ';'],
      ['b', '&&', '|'],
      ['d', '|', '||'],
      ['e', '||', ';'],
      ['f', ';', '&'],
    ]);
  });

  test.each([
    ['cd a && cd ../b/ && x', 'b'],
    ['(cd a; y); x', ''],
    ['cd a; cd -; x', ''],
    ['cd a; git -C b status', 'a/b'],
    ['cd ~/a/../..; x', '~/..'],
    ['cd "$D"; x', undefined],
    ['cd "$D"; cd /srv; x', '/srv'],
  ])('follows the directory of %s', (command, directory) => {
    expect(parseCommand(command).at(-1)?.directory).toBe(directory);
  });

  test.each([
    ['substitutions', `${'$('.repeat(20_000)}a${')'.repeat(20_000)}`],
    ['groups', `${'{ '.repeat(20_000)}a${'; }'.repeat(20_000)}`],
    ['statements', 'a;'.repeat(50_000)],
  ])('stops at too many %s, and distrusts the output', (_, command) => {
    const segments = parseCommand(command);
    expect(segments.length).toBeLessThan(2100);
    expect(printsFileContent(segments)).toBe(true);
    expect(withholdWrites(command, segments, () => false)).toBe('[withheld]');
  });
});

describe('commandKinds', () => {
  const table = {
    test: `npm test; npm t; npm run test:ci; npm -w web run test; pnpm -r --filter web test
      yarn workspace web test; yarn workspaces foreach -A run test; yarn jest; bun test; deno test
      node --test; node --import tsx --test a.ts; npx playwright test; npx nx run web:test
      nx affected -t test; turbo run test --filter web; pytest -v; python -m unittest discover
      python manage.py test; poetry run pytest; coverage run -m pytest; tox; tox -e py312; nox -s tests
      go test ./...; go -C api test; cargo +nightly test; cargo nextest run; ./mvnw -pl core test
      ./gradlew :build-logic:testDebugUnitTest; sbt test; bin/rails test; bundle exec rake spec
      ruby -Itest test/user_test.rb; dotnet test; vendor/bin/phpunit; php artisan test; ctest
      swift test; mix test; make -j 4 -C api test; make check; just test; task test:unit
      mise run test; bazel test //...; ./scripts/test.sh; bash run_tests.sh`,
    build: `npm run build; pnpm typecheck; yarn type-check; npm run check:types; npm run test:types
      npx tsc --noEmit; mypy .; go build ./...; go test -c; cargo check; cargo test --no-run; make
      mvn package -DskipTests; ./gradlew assemble -x test; dotnet build; cmake --build out
      python -m build; docker build .; npm run build:test`,
    lint: `npm run lint-fix; npm run test:lint; pnpm eslint .; prettier --check .; ruff format; go vet
      gofmt -l .; cargo clippy; rubocop -a; dotnet format; ./gradlew spotlessCheck; tox -e lint
      pre-commit run -a; make fmt`,
    git: 'git status; gh pr create; git commit -m "npm test"',
    install: `npm ci; yarn; pnpm add -D jest; pip3 install pytest; uv pip install x; uv sync; bundle
      go mod tidy; cargo add x; dotnet restore; sudo apt-get install -y make`,
    other: `echo "npm test"; grep test a; test -f x; pytest --version; cat jest.config.js; tsc -v
      pytest --collect-only; vitest list; which pytest; npm ls jest; npm run dev; make clean
      make -n test; npm run test:setup; go run ./cmd/test; node -e "test()"; /usr/bin/test -d x
      python /tmp/test_idea.py; ls tests; constructor; npm run latest`,
  };
  const rows = Object.entries(table).flatMap(([kind, commands]) =>
    commands.split(/[;\n]/).map((command) => [command.trim(), kind]),
  );

  test.each(rows)('%s is %s', (command, kind) => {
    expect(commandKinds(parseCommand(command))).toEqual([kind]);
  });

  test('lists each kind once', () => {
    const segments = parseCommand('make lint test && go test ./... | tail && git push');
    expect(commandKinds(segments)).toEqual(['test', 'lint', 'git']);
  });

  test.each([
    ['cd x && A=1 just verify all', 'test'],
    ['just verify-docs', 'other'],
    ['./ci/all.sh', 'lint'],
    ['timeout 5 bash ci/all.sh', 'lint'],
    ['cat ci/all.sh', 'other'],
    ['npm run build', 'other'],
    ['uv run gate', 'build'],
  ])('with rules, %s is %s', (command, kind) => {
    const rules = {
      test: ['just verify'],
      lint: ['./ci/*.sh'],
      build: ['uv run gate', ''],
      other: ['npm run build'],
    };
    expect(commandKinds(parseCommand(command), rules)).toEqual([kind]);
  });
});

describe('commits', () => {
  test.each([
    ['git add . && git -C x commit -n -m a', true],
    ['git cherry-pick abc', true],
    ['git revert HEAD', true],
    ['git merge main', true],
    ['git commit --dry-run', false],
    ['git merge --abort', false],
    ['git revert -n HEAD', false],
    ['echo git commit', false],
  ])('%s', (command, expected) => {
    expect(committingSegments(parseCommand(command)).length > 0).toBe(expected);
  });

  test('reads what git announced', () => {
    const output = [
      '[main (root-commit) abc1234] Start [wip]',
      ' 1 file changed',
      '[lint] ok',
      '[detached HEAD 0123abc] Try\r',
    ];
    expect(commitsInOutput(output.join('\n'))).toEqual([
      { sha: 'abc1234', subject: 'Start [wip]', branch: 'main' },
      { sha: '0123abc', subject: 'Try' },
    ]);
  });
});

test('nothing throws on arbitrary text, and nothing is withheld from public files', () => {
  const syntax =
    `npm test cat echo tee sed -i git bash -c find -exec cd mv printf %s .env EOF if then
    fi for do done && || | ; & > >> < << <<< $( ) ( { } [[ ]] " ' \` \\ $? FAIL`.split(/\s+/);
  const piece = fc.oneof(fc.constantFrom(...syntax, '\n'), fc.string({ unit: 'binary' }));
  const text = fc.array(piece, { maxLength: 25 }).map((pieces) => pieces.join(' '));
  const property = fc.property(text, text, fc.constantFrom(0, 1, null), (command, output, exit) => {
    const segments = parseCommand(command);
    const { failed, error } = judgeCommand({ segments, exit, output });
    expect(error ?? '').not.toContain('\n');
    expect(commandKinds(segments)).not.toEqual([]);
    expect(withholdWrites(command, segments, () => false)).toBe(command);
    withholdWrites(command, segments, () => true);
    fileChanges(segments);
    printsFileContent(segments);
    ownComplaints(segments, output);
    tellingOutput(output, { failed, isCheck: true });
    commitsInOutput(output);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
