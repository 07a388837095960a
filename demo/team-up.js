import { heading, show } from './narrate.js';

export function share(stage) {
  const { scratch, repo } = stage;
  heading('A learning and the session go to the team, over an ordinary remote');
  const remote = scratch.folder('shop.git');
  repo.git('init', '-q', '--bare', '-b', 'main', remote);
  repo.git('remote', 'add', 'origin', '../shop.git');
  repo.git('push', '-q', 'origin', 'main', 'fix/cart-total');
  show(
    repo,
    'backstory learn add "A cart total is a number; toFixed returns a string" --paths src',
  );
  repo.backstory('share', 'origin', '--existing', '--yes');
  show(repo, 'backstory sync');

  stage.teammate = scratch.repo('teammate');
  stage.teammate.git('remote', 'add', 'origin', '../shop.git');
  stage.teammate.git('fetch', '-q');
  stage.teammate.git('switch', '-q', 'fix/cart-total');
}

export function review({ teammate }) {
  heading('In another clone, a reviewer sees what happened, and an agent would be told');
  show(teammate, 'backstory review');
  show(teammate, 'backstory why src/total.js:3');
  show(teammate, 'backstory recall "Show the cart total with tax"');
}
