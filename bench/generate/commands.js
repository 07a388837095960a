import { FAILED_COMMANDS, REPLY, TOOL_OUTPUT } from './shape.js';
import { codeLines, identifier, linesUpTo, prose, someFile } from './text.js';

export function searchHit(random) {
  return `${someFile(random)}:${random.below(900)}:${codeLines(random, 1)[0].slice(0, 200)}`;
}

const KINDS = {
  test(random, length, fails) {
    const passed = linesUpTo(length, () => ` ✓ ${prose(random, 40)} (${random.below(90)} ms)`);
    const failure = ` FAIL  ${someFile(random)} > ${prose(random, 40)}\nAssertionError: ${prose(random, 60)}`;
    const count = `Tests  ${fails ? '1 failed | ' : ''}${1 + random.below(400)} passed`;
    const command = random.pick([
      'npm test 2>&1',
      `npx vitest run ${someFile(random)} -t ${identifier(random)} 2>&1 | tail -${random.below(99)}`,
    ]);
    return [command, `${passed}${fails ? failure : ''}\n${count}`];
  },
  lint(random, length, fails) {
    const finding = () => `${someFile(random)}:${random.below(900)}:3: ${prose(random, 60)}`;
    const checked = () => `${someFile(random)} ${random.below(90)}ms`;
    return ['npm run format && npm run lint 2>&1', linesUpTo(length, fails ? finding : checked)];
  },
  search(random, length) {
    const command = `grep -rn "${identifier(random)}" src --include="*.js" | head -${random.below(99)}`;
    return [command, linesUpTo(length, () => searchHit(random))];
  },
  diff(random, length) {
    const hunk = () => `@@ -${random.below(900)} @@\n+${codeLines(random, 6).join('\n ')}`;
    return [`git diff main -- ${someFile(random)}`, linesUpTo(length, hunk)];
  },
  log(random, length) {
    const command = `git status --short && git log --oneline -${random.below(40)}`;
    return [command, linesUpTo(length, () => `${random.hex(7)} ${prose(random, 50)}`)];
  },
  commit(random) {
    const subject = prose(random, 50);
    const message = `${subject}\n\n${prose(random, random.size(REPLY))}`;
    const command = `git add ${someFile(random)} && git commit -m "$(cat <<'EOF'\n${message}\nEOF\n)"`;
    return [command, `[main ${random.hex(7)}] ${subject}\n 1 file changed`];
  },
  script(random, length) {
    const command = `cd /tmp/${identifier(random)} && node <<'EOF'\n${codeLines(random, 6).join('\n')}\nEOF`;
    return [command, linesUpTo(length, () => prose(random, 80))];
  },
};

/** An estimate, which gives commands about their measured mean length of 100 characters. */
const MIX = { test: 32, lint: 14, search: 14, diff: 12, log: 16, commit: 5, script: 7 };
const CHECKS = ['test', 'lint'];
const CHECK_SHARE = (MIX.test + MIX.lint) / 100;

export function someCommand(random) {
  const kind = random.weighted(MIX);
  const fails = CHECKS.includes(kind) && random.chance(FAILED_COMMANDS / CHECK_SHARE);
  const [command, output] = KINDS[kind](random, random.size(TOOL_OUTPUT), fails);
  return { command, output, fails };
}
