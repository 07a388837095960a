/** A page goes to other people, so the lessons that an agent was told must not come with it. */
import { isOwnDenial } from '../../events/own-denial.js';
import type { SessionEvent } from '../../events/schema.js';
import { Memory } from '../../memory/memory.js';
import type { Clone } from '../../reading/clone.js';

/** A note as `noteText` gives it to an agent. It may be of anyone's global tier. */
const QUOTED_NOTE = /\[(L[0-9a-f]{8}), \w+, by .*(?:\n {2}.*)*/g;
const IN_ITS_PLACE = '[a global learning]';
/** A shorter line may as well be part of any other text. */
const FEWEST_WORDS = 3;

export class Concealment {
  /** Of `--include-private`. */
  static readonly NONE = new Concealment(undefined);

  /** `lines` are hidden wherever they stand, as when an agent repeats one in its reply. */
  constructor(private readonly lines: readonly string[] | undefined) {}

  /** Hides the user's global learnings, apart from those that a project has too. */
  static async of(projects: readonly Clone[]): Promise<Concealment> {
    const [own, shared] = [new Set<string>(), new Set<string>()];
    for (const clone of projects) {
      for (const { scope, text } of await (await Memory.open(clone)).learnings.stored()) {
        for (const line of text.split('\n')) (scope === 'global' ? own : shared).add(line.trim());
      }
    }
    const lines = [...own]
      .filter((line) => !shared.has(line) && line.split(/\s+/).length >= FEWEST_WORDS)
      .map((line) => line.replace(/[.!]$/, ''));
    return new Concealment(lines.sort((a, b) => b.length - a.length));
  }

  /** Before any text is cut, since half a lesson would not be recognised. */
  events(events: readonly SessionEvent[]): SessionEvent[] {
    return this.data(this.lines ? events.map(asRefusalIfDenied) : [...events]);
  }

  data<Data>(data: Data): Data {
    const { lines } = this;
    if (!lines) return data;
    const concealed = (text: string) =>
      lines.reduce(
        (rest, line) => rest.replaceAll(line, IN_ITS_PLACE),
        text.replace(QUOTED_NOTE, '[$1]'),
      );
    return JSON.parse(
      JSON.stringify(data, (_, value: unknown) =>
        typeof value === 'string' ? concealed(value) : value,
      ),
    ) as Data;
  }
}

/** Earlier releases stored some denials as calls that failed, with the rule as their output. */
function asRefusalIfDenied(event: SessionEvent): SessionEvent {
  if (event.kind !== 'command' && event.kind !== 'tool') return event;
  const { id, at, subagent, rewound, tool = 'shell', error = '' } = event;
  const refusal = { id, at, subagent, rewound, tool, kind: 'refusal', by: 'policy' } as const;
  if (event.kind === 'tool') return isOwnDenial(error) ? { ...refusal, path: event.path } : event;
  const isDenied = event.failed && isOwnDenial(event.output ?? error);
  return isDenied ? { ...refusal, detail: event.command } : event;
}
