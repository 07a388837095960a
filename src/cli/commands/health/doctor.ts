import { existsSync } from 'node:fs';
import { locateCheckout } from '../../../git/locate.js';
import type { Diagnosis } from '../../../health/doctor/doctor.js';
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
    const diagnosis = await this.diagnose();
    this.report(diagnosis, () => checkLines(diagnosis.checks, this.out.colours));
    return diagnosis.ok ? 0 : 1;
  }

  private async diagnose(): Promise<Diagnosis> {
    const [{ Backstory }, { doctor, doctorOutsideRepository }, { globalAgents }] =
      await Promise.all([
        import('../../../api/backstory.js'),
        import('../../../health/doctor/doctor.js'),
        import('../../../install/global.js'),
      ]);
    const repository = await this.repository().catch((error: unknown) => {
      if (
        locateCheckout(this.directory) ||
        !existsSync(this.directory) ||
        globalAgents().length === 0
      )
        throw error;
    });
    if (!repository) return doctorOutsideRepository();
    // It is given nobody to warn, since the checks say the same.
    const backstory = new Backstory(repository);
    return doctor(repository, () => backstory.flush());
  }
}
