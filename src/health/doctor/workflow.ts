import { workflowsInstallingFromRegistry } from '../../install/ci/workflow.js';
import { warn, type Check } from '../runner.js';

/** For `doctor`. It is silent unless a workflow needs mending. */
export const workflowCheck: Check = {
  name: 'workflow',
  run: ({ repository: { workTree } }) =>
    (workTree ? workflowsInstallingFromRegistry(workTree) : []).map(({ message, fix }) =>
      warn(message, fix),
    ),
};
