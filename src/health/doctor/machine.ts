import { gitVersion, isOlder } from '../../git/version.js';
import { checkedConfig } from '../../install/checked-config.js';
import { captureOff } from '../../install/obstacles.js';
import { fail, ok, warn, type Check } from '../runner.js';
import type { DoctorCheck } from './examination.js';

const OLDEST_GIT = '2.39';

export const gitCheck: DoctorCheck = {
  name: 'git',
  async run({ repository }) {
    const version = await gitVersion(repository.directory);
    if (!isOlder(version, OLDEST_GIT)) return [ok(`git ${version}.`)];
    return [fail(`git ${version} is too old.`, `Install git ${OLDEST_GIT} or newer.`)];
  },
};

export const captureCheck: Check<unknown> = {
  name: 'capture',
  run() {
    const off = captureOff();
    return [off ? warn(off.message, off.fix) : ok('Capture is on.')];
  },
};

export const configCheck: DoctorCheck = {
  name: 'config',
  async run({ repository }) {
    const config = await checkedConfig(repository);
    if (config.warnings.length === 0) return [ok(`Valid, with capture: ${config.capture}.`)];
    return config.warnings.map((warning) => warn(warning, 'Check its spelling, or upgrade.'));
  },
};
