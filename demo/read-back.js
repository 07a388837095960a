import { heading, show } from './narrate.js';

export function readBack({ repo, sessionId }) {
  heading('Backstory tells what happened');
  show(repo, 'backstory list');
  show(repo, `backstory view ${sessionId.slice(0, 8)}`);

  heading('So does plain git: the turns are commits, and the token never reached it');
  const ref = `refs/backstory/sessions/claude-code/${sessionId}`;
  show(repo, `git log ${ref}`);
  show(repo, `git grep -h -o 'Token: [^"]*' ${ref} -- events`);
}
