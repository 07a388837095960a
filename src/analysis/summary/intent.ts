import { listed, oneLine, shortenAtWord } from '../../base/text.js';
import { branchInWords, planTitle, tellingSubjects, type Clues } from './clues.js';
import { commandInWords, type Request } from './requests.js';

const INTENT_LIMIT = 120;
/** Sentences shorter than this are mostly a run-up to the one that follows. */
const SHORTEST_OPENING = 40;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|etc|vs))[.?!;](?= )|[。？！]/g;

/** One line on what the session was for, from the best source that it has. */
export function intentOf(clues: Clues): string {
  const { requests, plan, changes, bareCommand } = clues;
  const opening = requests.find((request) => plan === undefined || request.at < plan.at);
  const title = plan && planTitle(plan.text);
  const [commit] = tellingSubjects(clues.subjects);
  const branch = changes.length > 0 ? branchInWords(clues.branch) : undefined;
  const onBranch = branch && `on branch ${clues.branch ?? ''}`;
  if (opening?.clear) {
    const asked = inOwnWords(opening);
    // "Address the review comments" is a request, but does not say on what.
    const topic = title ?? commit ?? onBranch;
    return fitted(oneLine(opening.pointsElsewhere && topic ? `${asked} — ${topic}` : asked));
  }

  const later = requests.find((request) => request.clear);
  // After a link or a log, or once work has begun, a prompt steers and no longer sets the goal.
  const setsGoal =
    later !== undefined &&
    !opening?.pointsElsewhere &&
    opening?.problem === undefined &&
    changes.every(({ first }) => later.at <= first.at);
  const candidates = [
    title,
    setsGoal && inOwnWords(later),
    commit,
    opening?.problem && inOwnWords(opening),
    later && inOwnWords(later),
    bareCommand && capitalized(commandInWords(bareCommand)),
    onBranch && opening?.pointsElsewhere && `${opening.prose} — ${onBranch}`,
    branch && capitalized(branch),
    changes.length > 0 &&
      `Change ${listed(
        changes.map(({ path }) => path),
        2,
      )}`,
    requests.map(({ prose }) => prose).sort((a, b) => b.length - a.length)[0],
    requests.find(({ paste }) => paste !== '')?.paste,
  ];
  const intent = candidates
    .map((candidate) => oneLine(candidate || ''))
    .find((line) => line !== '');
  return fitted(intent ?? 'No request recorded');
}

function inOwnWords({ prose, lead, problem, clear }: Request): string {
  const introducesPaste = !clear || lead.endsWith(':');
  if (problem === undefined || !introducesPaste) return prose.replace(/ ?:$/, '');
  return `${(lead || prose).replace(/ ?[.?!:]$/, '') || 'Investigate'}: ${problem}`;
}

/** Whole sentences where enough of them fit, and otherwise whole words. */
function fitted(line: string): string {
  if (line.length <= INTENT_LIMIT) return line;
  const end = [...line.slice(0, INTENT_LIMIT).matchAll(SENTENCE_END)].at(-1)?.index ?? 0;
  if (end < SHORTEST_OPENING) return shortenAtWord(line, INTENT_LIMIT);
  return line.slice(0, end + 1).replace(/;$/, '');
}

function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
