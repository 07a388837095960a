import type { Config } from '../config/config.js';
import type { CommandObservation } from '../events/observation.js';
import type { EventOf, SessionEvent } from '../events/schema.js';
import type { Segment } from '../shell/parse.js';
import type { Checkouts, Located } from './checkouts.js';
import type { CommitFinder } from './commit-finder.js';
import { Scrubber } from './scrubber.js';
import type { ProjectTasks } from './tasks/project-tasks.js';

/** What only a flush can know of a session. */
export interface LiveFacts {
  /** A fork's copy of an event is stored as its parent stored it. By id. */
  inherited?: ReadonlyMap<string, SessionEvent>;
  /** The commands during which Backstory ran. */
  ranUs?: ReadonlySet<string>;
  /** What its commands did to files. */
  effects?: {
    of(
      seen: CommandObservation,
      segments: readonly Segment[],
      context: CaptureContext,
    ): Promise<EventOf<'command'>['wrote']>;
  };
}

export interface CaptureContext extends Pick<LiveFacts, 'ranUs' | 'effects'> {
  config: Config;
  checkouts: Checkouts;
  commits: CommitFinder;
  scrub: Scrubber;
  tasks: ProjectTasks;
  isIgnored: (file: Located) => Promise<boolean>;
}
