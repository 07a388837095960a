// One person's piece of work on a branch: sessions, their own typing, and commits.
import { structuredPatch } from 'diff';
import { GeneratedSession } from '../generate/session.js';
import * as shape from '../generate/shape.js';
import { identifier } from '../generate/text.js';
import { applied, namesIn, someCode, statementsOf, textOf, tweaked } from './code.js';

export const MINUTE = 60_000;
const CHANGES = { insert: 40, replace: 25, tweak: 17, copy: 8, create: 10 };
/** A generator, such as `npm run codegen`, leaves no trace of what it wrote. */
const MEANS = { edit: 70, subagent: 10, heredoc: 5, script: 5, sed: 5, generator: 5 };
const LARGEST_EDIT = 40;

export class Task {
  sessions = [];
  commits = [];
  uncommitted = [];

  constructor(random, { tree, person, time }) {
    Object.assign(this, { random, tree, person, time });
    this.branch = `${person.toLowerCase()}/${identifier(random)}`;
    // A few files get most of the attention, so tasks overlap.
    const ids = [...tree.keys()];
    const someFile = () => ids[Math.floor(ids.length * random.fraction() ** 2)];
    this.files = Array.from({ length: 1 + random.below(3) }, someFile);
  }

  wait(atMostMinutes) {
    this.time += (1 + this.random.below(atMostMinutes)) * MINUTE;
  }

  apply(change) {
    this.tree = applied(this.tree, change);
    this.uncommitted.push(change);
  }

  someChange(owner, kind = this.random.weighted(CHANGES)) {
    const { random } = this;
    const id = random.pick(this.files);
    const { statements } = this.tree.get(id);
    const at = random.below(statements.length);
    const size = Math.min(LARGEST_EDIT, Math.max(1, random.size(shape.ADDED)));
    const added = statementsOf(someCode(random, kind === 'create' ? 10 + size : size), owner);
    if (kind === 'create') return { id: random.hex(8), path: somePath(random), added };
    if (kind === 'insert') return { id, after: statements[at], added };
    if (kind === 'replace') return { id, removed: statements.slice(at, at + 3), added };
    if (kind === 'tweak') return this.tweakOf(id, statements[at], owner);
    const copy = statements
      .slice(at, at + 6)
      .map(({ text }, line) => (line % 3 === 0 ? tweaked(random, text) : text));
    return { id, after: random.pick(statements), added: statementsOf(copy, owner) };
  }

  tweakOf(id, statement, owner) {
    const added = statementsOf([tweaked(this.random, statement.text)], owner);
    return { id, removed: [statement], added };
  }

  typeByHand() {
    this.wait(30);
    this.apply(this.someChange(null));
  }

  /** The person changes one of the lines that are about to be committed. */
  touchUp() {
    const { id, added } = this.random.pick(this.uncommitted);
    if (added?.length) this.apply(this.tweakOf(id, this.random.pick(added), null));
  }

  runSession() {
    const { random } = this;
    this.wait(60);
    const session = new GeneratedSession(random.hex(16), { start: this.time });
    session.branch = this.branch;
    this.sessions.push(session);
    for (let turns = 1 + random.below(3); turns > 0; turns--) {
      session.prompt();
      for (let edits = 1 + random.below(2); edits > 0; edits--) this.agentEdits(session);
      session.reply();
      session.clock += random.below(15) * MINUTE;
    }
    this.time = session.clock;
    return session;
  }

  /** Throws the uncommitted work away. The next try comes up with some of the same lines. */
  discard(startingTree) {
    const [{ id, added }] = this.uncommitted;
    this.tree = startingTree;
    this.uncommitted = [];
    const lines = added.map(({ text }) => text).filter(() => this.random.chance(0.5));
    if (startingTree.has(id) && lines.length > 0) this.retry = { id, lines };
  }

  agentEdits(session) {
    const means = this.retry ? 'edit' : this.random.weighted(MEANS);
    if (means === 'sed') return this.renamesWithSed(session);
    const change = this.retried(session.id) ?? this.someChange(session.id);
    const before = this.tree.has(change.id) ? textOf(this.tree.get(change.id)) : undefined;
    this.apply(change);
    const file = this.tree.get(change.id);
    const edit = { path: file.path, before, after: textOf(file) };
    if (means === 'generator') return bash(session, 'npm run codegen');
    if (means === 'heredoc') return bash(session, `cat > ${file.path} <<'EOF'\n${edit.after}EOF`);
    if (means === 'script') return bash(session, pythonScript(edit));
    session.agentId = means === 'subagent' ? this.random.hex(7) : undefined;
    session.call(toolCall(`${session.root}/${file.path}`, edit));
    session.agentId = undefined;
  }

  retried(owner) {
    const { retry } = this;
    this.retry = undefined;
    if (!retry) return undefined;
    const lines = [...retry.lines, ...someCode(this.random, 3)];
    return { id: retry.id, added: statementsOf(lines, owner) };
  }

  renamesWithSed(session) {
    const id = this.random.pick(this.files);
    const { path, statements } = this.tree.get(id);
    const from = this.random.pick(statements.flatMap(({ text }) => namesIn(text)));
    const to = identifier(this.random);
    for (const statement of statements.filter(({ text }) => text.includes(from))) {
      const added = statementsOf([statement.text.replaceAll(from, to)], session.id);
      this.apply({ id, removed: [statement], added });
    }
    bash(session, `sed -i 's/${from}/${to}/g' ${path}`);
  }

  /** With a session, its agent makes the commit. It is told an id that the final history lacks. */
  commit(session) {
    const subject = `Change ${identifier(this.random)}`;
    this.wait(this.random.chance(0.1) ? 1000 : 20);
    if (session) {
      session.clock = this.time;
      session.prompt();
      const output = `[${this.branch} ${this.random.hex(7)}] ${subject}\n 1 file changed`;
      bash(session, `git add -A && git commit -m "${subject}"`, output);
      this.time = session.clock;
      session.reply();
    }
    const changes = this.uncommitted.splice(0);
    this.commits.push({ subject, changes, authoredAt: this.time, madeBy: session?.id });
  }
}

export function somePath(random) {
  return `src/${random.pick(['api', 'core', 'jobs'])}/${identifier(random)}${random.below(99)}.js`;
}

function bash(session, command, text = '') {
  session.call({ name: 'Bash', input: { command }, text, response: { stdout: text, stderr: '' } });
}

function hunksOf({ before = '', after }) {
  return structuredPatch('', '', before, after, '', '', { context: 3 }).hunks;
}

function sidesOf(edit) {
  const lines = hunksOf(edit).flatMap((hunk) => hunk.lines);
  const without = (sign) =>
    lines
      .filter((line) => !line.startsWith(sign))
      .map((line) => line.slice(1))
      .join('\n');
  return { old_string: without('+'), new_string: without('-') };
}

function toolCall(filePath, edit) {
  if (edit.before === undefined) {
    const response = { type: 'create', filePath, content: edit.after, structuredPatch: [] };
    const input = { file_path: filePath, content: edit.after };
    return { name: 'Write', input, text: 'ok', response };
  }
  const response = { filePath, structuredPatch: hunksOf(edit) };
  return { name: 'Edit', input: { file_path: filePath, ...sidesOf(edit) }, text: 'ok', response };
}

function pythonScript(edit) {
  const [before, after] = Object.values(sidesOf(edit)).map((text) => JSON.stringify(text));
  const content = edit.before === undefined ? after : `p.read_text().replace(${before}, ${after})`;
  return `python3 - <<'EOF'
from pathlib import Path
p = Path("${edit.path}")
p.write_text(${content})
EOF`;
}
