import type { FlushResult } from '../../capture/flush.js';
import type { KnownSession } from '../../capture/known-sessions.js';
import type { Repository } from '../../git/repository.js';
import type { Check } from '../runner.js';

/** What the doctor's checks share. */
export interface Examination {
  repository: Repository;
  /** Records what is waiting, as every reading command does. */
  flush(): Promise<FlushResult>;
  sessions(): Promise<KnownSession[]>;
}

export type DoctorCheck = Check<Examination>;
