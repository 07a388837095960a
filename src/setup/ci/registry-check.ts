import { warn, type Check } from '../checks/check.js';
import { workflowsInstallingFromRegistry } from '../ci-workflow.js';

/** For `doctor`. It is silent unless a workflow needs mending. */
export const workflowCheck: Check = {
  name: 'workflow',
  run: ({ repository: { workTree } }) =>
    (workTree ? workflowsInstallingFromRegistry(workTree) : []).map(({ message, fix }) =>
      warn(message, fix),
    ),
};
