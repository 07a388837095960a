import assert from 'node:assert/strict';
import { usedStoreOf } from '../used-store.js';
import { raceSizes } from '../growth.js';
import { generatedLearnings, LEARNINGS, markdownOf } from '../learnings.js';
import { number } from '../report.js';
import { withModel } from '../with-model.js';

const SLOW_ROUNDS = 5;

const saying = (words) => (stdout) => assert.ok(stdout.includes(words), stdout);
const silent = (stdout) => assert.equal(stdout, '');
const tells = saying('Team notes');

export default async function recall(scratch, { sizes, rounds = 31 }) {
  const hooks = new Map(sizes.map((size) => [size, hooksAt(scratch, size)]));
  const among = `among ${number(LEARNINGS)} learnings`;
  const often = { scratch, sizes, rounds };
  await raceSizes(`Frequent hooks, ${among}`, often, (size) => hooks.get(size).frequent);
  const seldom = { ...often, rounds: Math.min(rounds, SLOW_ROUNDS) };
  await raceSizes(`A session's start, ${among}`, seldom, (size) => [hooks.get(size).start]);
  await raceSizes(`A changed memory, ${among}`, seldom, (size) => [hooks.get(size).first]);
  await withModel(scratch, async () => {
    const title = `with a model, ${among}`;
    await raceSizes(`A changed memory, ${title}`, seldom, (size) => [hooks.get(size).first]);
    await raceSizes(`Frequent hooks, ${title}`, often, (size) => hooks.get(size).withModel);
  });
}

function hooksAt(scratch, sessions) {
  const repo = usedStoreOf(scratch, sessions);
  const learnings = generatedLearnings();
  repo.run('backstory', ['learn', 'import', '-'], { input: markdownOf(learnings) });
  repo.backstory('work', 'add', 'Round the total');
  repo.backstory('recall', 'anything');

  let calls = 0;
  /** Each call is in a context of its own, which has been told nothing. */
  const hook = (name, event, fieldsFor, check) => ({
    name: `hook: ${name}`,
    growth: 'flat',
    async prepare(round) {
      // Waiting events make a prompt start a flush, which is timed elsewhere.
      if (!event.includes('Tool')) repo.backstory('flush');
      await scratch.settle();
      const payload = { session_id: `s${calls++}`, cwd: repo.path, ...fieldsFor(round) };
      const input = JSON.stringify({ hook_event_name: event, ...payload });
      return { repo, args: [scratch.program, 'log', event], input, check };
    },
  });
  const having = (field, round) => {
    const fitting = learnings.filter((each) => each[field] && each.text.length < 1000);
    return fitting[round % fitting.length];
  };
  const prompt = (round) => ({ prompt: `Please look into ${having('tags', round).text}` });
  const bash = (command) => ({ tool_name: 'Bash', tool_input: { command } });
  const read = (path) => ({ tool_name: 'Read', tool_input: { file_path: path } });
  const scoped = (round) => read(having('paths', round).paths[0].replace('*', 'cart'));
  const failed = (round) => ({ ...bash('npm test'), error: having('error', round).error });
  const forbidden = (round) => bash(having('deny-command', round)['deny-command'][0]);

  const perTool = [
    hook('a read, with nothing to say', 'PostToolUse', () => read('README.md'), silent),
    hook('a read of a file with learnings', 'PostToolUse', scoped, tells),
    hook('a known error', 'PostToolUseFailure', failed, tells),
    hook('before a command', 'PreToolUse', () => bash('npm run test | tail -20'), silent),
    hook('before a command that is denied', 'PreToolUse', forbidden, saying('deny')),
  ].map((each) => ({ ...each, maxRatio: 1.4 }));
  const onPrompt = { ...hook('a prompt', 'UserPromptSubmit', prompt, tells), maxRatio: 2.5 };
  const afterChange = () => {
    repo.backstory('learn', 'add', `Quince number ${calls} is ripe`);
    return { prompt: 'Is the quince ripe?' };
  };
  return {
    frequent: [...perTool, onPrompt],
    withModel: [perTool[0], { ...onPrompt, name: 'hook: a prompt, by meaning', maxRatio: 3 }],
    start: hook("a session's start", 'SessionStart', () => ({}), saying('Round the total')),
    first: hook('the first after a change', 'UserPromptSubmit', afterChange, saying('Quince')),
  };
}
