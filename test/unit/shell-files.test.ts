import { describe, expect, test } from 'vitest';
import { ownComplaints } from '../../src/shell/complaints.js';
import { fileChanges } from '../../src/shell/files/changes.js';
import { printsFileContent } from '../../src/shell/files/disclosure.js';
import { withholdWrites, writtenPaths } from '../../src/shell/files/withhold.js';
import { parseCommand } from '../../src/shell/parse.js';

describe('fileChanges', () => {
  test.each([
    [
      'cd src && rm -f a "b c" *.o $X',
      [
        ['delete', 'src/a'],
        ['delete', 'src/b c'],
      ],
    ],
    [
      'git -C lib mv a b',
      [
        ['delete', 'lib/a'],
        ['write', 'lib/b'],
      ],
    ],
    ['cp x/a ~/b/', [['write', '~/b/a']]],
    ['cp x/a .', [['write', 'a']]],
    [`sed -i '' -E 's/a/b/' f`, [['edit', 'f']]],
    [
      `sed -i.bak -e 's/a/b/' -e 's/c/d/' f g`,
      [
        ['edit', 'f'],
        ['edit', 'g'],
      ],
    ],
    [`perl -0pi -e 's/a/b/' f`, [['edit', 'f']]],
    [`cat > f <<'EOF'\n$a\nEOF`, [['write', 'f', '$a\n']]],
    ['cat > f <<EOF\n$a\nEOF', [['write', 'f']]],
    ['cat <<-EOF | sudo tee -a /etc/f >/dev/null\n\t\\$a\n\tEOF', [['edit', '/etc/f', '$a\n']]],
    ['echo a  b >> f', [['edit', 'f', 'a b\n']]],
    [`printf '%s\\n' a b > f`, [['write', 'f', 'a\nb\n']]],
    [
      '{ echo a; echo b; } > f',
      [
        ['write', 'f', 'a\n'],
        ['edit', 'f', 'b\n'],
      ],
    ],
    ['npm test && rm a', [['delete', 'a']]],
    ['rm a || true', [['delete', 'a']]],
    ['npm test && rm a; ls', []],
    ['make || rm a', []],
    ['if x; then rm a; fi', []],
    ['[ -f a ] || exit 0; rm a', []],
    ['npm test > out.log; npm test | tee out.log', []],
    ['echo a > /dev/null; echo a >&2', []],
    ['git rm --cached a', []],
    [`sed 's/a/b/' f`, []],
    ['cd $D && rm a', []],
    ['docker exec web rm a', []],
  ])('%s', (command, expected) => {
    const changes = expected.map(([op, path, content]) => ({ op, path, content }));
    expect(fileChanges(parseCommand(command))).toEqual(changes);
  });
});

describe('printsFileContent', () => {
  test.each([
    'cat a',
    'head -n 5 a | sort',
    'sed -n 1,5p a',
    'jq . < a',
    'grep -rn x',
    'grep -e x a',
    'rg x',
    'ls | xargs grep x',
    'find . -exec ls {} + -exec cat {} \\;',
    'echo "$(cat a)"',
    'echo "$(<a)"',
    'cat a | grep $(whoami)',
    'while read l; do echo $l; done < a',
    'git show HEAD:a',
    'git diff',
    'git log -p',
    'git stash show -p',
    'git blame a',
    'env | grep A',
    'docker exec web printenv',
    'set',
    'export -p',
    'echo $API_KEY',
    'source .env && echo $HOST',
    'op read op://a/b',
    'aws --profile a secretsmanager get-secret-value --secret-id b',
    `node -e "show('.env')"`,
    'python - <<EOF\nshow(".env")\nEOF',
    'openssl rsa -in server.key',
    'tail log; npm test > log',
    'cat .env > log; npm test >> log; cat log',
  ])('%s may', (command) => {
    expect(printsFileContent(parseCommand(command))).toBe(true);
  });

  test.each([
    'npm test | tail -n 5',
    'npm test 2>&1 | grep -A 3 -E "a|b" | sed s/a/b/ | rg x',
    'npm test > log 2>&1; tail -20 log',
    'npm test | tee /tmp/log | tail; grep FAIL /tmp/log',
    `git commit -m "$(cat <<'EOF'\nIgnore .env\nEOF\n)"`,
    'git diff --stat',
    'git log --oneline',
    'git push -u origin main',
    'cat a > b',
    'cat a | wc -l',
    'grep -rl x .',
    'sed -i s/a/b/ f',
    'set -e; env A=1 make',
    'ls -l .env',
    'node --env-file=.env --test',
  ])('%s does not', (command) => {
    expect(printsFileContent(parseCommand(command))).toBe(false);
  });
});

test('ownComplaints keeps diagnostics and drops content that resembles them', () => {
  const kept = [
    'cat: x: No such file or directory',
    '/bin/bash: line 1: nope: command not found',
    `fatal: path 'y' does not exist in 'HEAD'`,
  ];
  const output = ['cat: tabby', 'error: hunter2', 'a.txt: not found', ...kept].join('\n');
  expect(ownComplaints(parseCommand('cat a x; nope; git show HEAD:y'), output)).toBe(
    kept.join('\n'),
  );
});

describe('withholdWrites', () => {
  test.each([
    [`cat > .env <<'EOF'\nA=1\nB=2\nEOF\nls`, `cat > .env <<'EOF'\n[withheld]\nEOF\nls`],
    ['cat <<EOF | tee .env\nA=$B\nEOF', 'cat <<EOF | tee .env\n[withheld]\nEOF'],
    ['cat > .env <<EOF\nA=1', 'cat > .env <<EOF\n[withheld]'],
    ['echo -n A=1 B=2 >> .env; echo hi > a', 'echo -n [withheld] >> .env; echo hi > a'],
    [`printf '%s' é | base64 -d > $D/.env`, 'printf [withheld] | base64 -d > $D/.env'],
    ['{ echo a; echo b; } | tee .env', '{ echo [withheld]; echo [withheld]; } | tee .env'],
    [`sed -i 's/A=.*/A=1/' .env`, 'sed -i [withheld] .env'],
    ['tee .env <<< "A=1"', 'tee .env <<< [withheld]'],
    ['x || echo "$(echo a)" > .env', 'x || echo [withheld] > .env'],
    [`sudo sh -c 'echo a > .env'`, `sudo sh -c 'echo [withheld] > .env'`],
    ['sh -c "echo \\"a\\" > .env"', 'sh -c [withheld]'],
  ])('%s', (command, expected) => {
    const isPrivate = (path) => path.endsWith('.env');
    expect(withholdWrites(command, parseCommand(command), isPrivate)).toBe(expected);
  });

  test('writtenPaths names what it asks about', () => {
    const segments = parseCommand('cd a; echo x | tee b c; sed -i s/x/y/ ../d; make > log');
    expect(writtenPaths(segments)).toEqual(['a/b', 'a/c', 'd']);
  });
});
