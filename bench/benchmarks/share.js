import assert from 'node:assert/strict';
import { usedStoreOf } from '../used-store.js';
import { raceSizes } from '../growth.js';

export default async function share(scratch, { sizes }) {
  await raceSizes('The first sync after sharing existing sessions', { scratch, sizes }, (size) => {
    const check = (stdout) => assert.equal(JSON.parse(stdout).remotes[0].pushed.length, size);
    const prepare = () => {
      const repo = usedStoreOf(scratch, size);
      const remote = scratch.folder(`empty-${size}.git`);
      repo.git('init', '--quiet', '--bare', remote);
      repo.git('-C', remote, 'config', 'receive.autoGc', 'false');
      repo.git('remote', 'add', 'origin', `file://${remote}`);
      // Only one's own sessions are shared, and these are by the generator's author.
      repo.git('config', 'user.name', 'Colleague');
      repo.git('config', 'user.email', 'colleague@example.com');
      repo.backstory('share', 'origin', '--existing', '--yes');
      return { repo, args: [scratch.program, 'sync', '--json'], check };
    };
    return [{ name: 'the first sync after share --existing', prepare, growth: 'linear' }];
  });
}
