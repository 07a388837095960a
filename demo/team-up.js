import { heading, show } from './narrate.js';
import { ScriptedAgent } from './scripted-agent.js';

export async function share(stage) {
  const { scratch, repo } = stage;
  heading('The lesson and the session go to the team with an ordinary push');
  show(repo, 'git push -q origin fix/cart-total');
  await scratch.settle();

  stage.teammate = scratch.repo('teammate');
  stage.teammate.git('remote', 'add', 'origin', '../shop.git');
  stage.teammate.git('fetch', '-q');
  stage.teammate.git('switch', '-q', 'fix/cart-total');
}

export function review({ teammate }) {
  heading('In another clone, a reviewer sees what happened');
  show(teammate, 'backstory review');
  show(teammate, 'backstory why src/total.js:3');
}

export async function remind({ scratch, teammate }) {
  heading("And a teammate's agent is told before it makes the same mistake");
  const agent = new ScriptedAgent(teammate);
  agent.hear('Add the tax');
  agent.read('src/total.js');
  await scratch.settle();
}
