import { randomBytes } from 'node:crypto';
import { heading } from './narrate.js';
import { ScriptedAgent } from './scripted-agent.js';

const LESSON = 'Keep a cart total a number: toFixed returns a string.';

export async function record(stage) {
  heading('A scripted session goes through the hooks, in a scratch repository');
  stage.repo.backstory('share', 'origin', '--yes');
  const madeUpToken = ['ghp', randomBytes(18).toString('hex')].join('_');
  const agent = new ScriptedAgent(stage.repo);

  agent.hear('Fix the cart total: checkout shows 0.30000000000000004');
  agent.run('npm test');
  agent.edit('src/total.js', 'return sum;', 'return sum.toFixed(2);');
  agent.run('npm test');
  agent.say('Adding floats left a remainder. The total now has two decimals.');
  await stage.scratch.settle();

  agent.hear(`No, toFixed returns a string. Keep it a number, then commit. Token: ${madeUpToken}`);
  const keep = agent.save(LESSON, 'No, toFixed returns a string. Keep it a number');
  agent.edit('src/total.js', 'sum.toFixed(2)', 'Math.round(sum * 100) / 100');
  agent.edit('test/total.test.js', 'Number(total([0.1, 0.2]))', 'total([0.1, 0.2])');
  agent.run('npm test');
  agent.run('git commit -am "Round the cart total to cents"');
  agent.say('The total is a number rounded to cents, and the test now rejects a string.');
  agent.hear(keep);
  agent.end();
  await stage.scratch.settle();

  stage.sessionId = agent.id;
}
