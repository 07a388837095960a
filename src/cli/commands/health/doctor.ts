import { checkLines } from '../../../render/checks.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

export class DoctorCommand extends BackstoryCommand {
  static override paths = [['doctor']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.setUp,
    description: 'Check that sessions are being recorded',
    details: 'Each problem comes with its fix. It exits 1 when a check fails, and 0 on warnings.',
    examples: [['When a session is missing from the list', 'backstory doctor']],
  });

  protected async run(): Promise<number> {
    const [repository, { Backstory }, { doctor }] = await Promise.all([
      this.repository(),
      import('../../../api/backstory.js'),
      import('../../../health/doctor/doctor.js'),
    ]);
    // It is given nobody to warn, since the checks say the same.
    const backstory = new Backstory(repository);
    const diagnosis = await doctor(repository, () => backstory.flush());
    this.report(diagnosis, () => checkLines(diagnosis.checks, this.out.colours));
    return diagnosis.ok ? 0 : 1;
  }
}
