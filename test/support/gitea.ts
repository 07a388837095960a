import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { GiteaServer } from './gitea-server.js';
import { skipUnlessRequired } from './skip.js';
import { Repo } from './world.js';

/** A real Gitea until the test ends. Call it before making a `World`. */
export async function startGitea(context) {
  const programs = process.env.BACKSTORY_TEST_GITEA;
  if (!programs) skipUnlessRequired(context, 'set BACKSTORY_TEST_GITEA to a folder that has gitea');
  const gitea = new Gitea();
  onTestFinished(() => gitea.stop());
  await gitea.start(programs);
  return gitea;
}

class Gitea extends GiteaServer {
  /**
   * Makes an account, and a HOME in the world whose git has its token and trusts the certificate.
   * `desk` is a folder outside any repository, and `clone` takes `owner/name`.
   */
  async person(world, name) {
    const token = await this.account(name);
    const desk = new Repo(world, world.folder(`home-${name}`));
    desk.env = { HOME: desk.path, NODE_EXTRA_CA_CERTS: this.certificate };
    desk.write({ '.git-credentials': `${this.origin.replace('//', `//${name}:${token}@`)}\n` });
    desk.git('config', '--global', 'credential.helper', 'store');
    desk.git('config', '--global', 'http.sslCAInfo', this.certificate);
    const clone = (repository, folder = name) => {
      desk.git('clone', '-q', this.urlOf(repository), join(world.root, folder));
      return desk.at(join(world.root, folder)).identify(name);
    };
    return { token, desk, clone };
  }
}
