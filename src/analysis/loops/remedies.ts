/** Tells what cures an error from what only hides it, or only happened to come next. */
import { covers, testSelection } from '../checks/test-selection.js';

const DODGE =
  /(?:^|\s)(?:--no-verify|--insecure|--no-check-certificate|\S*(?:ssl_?verify=(?:false|0)|SSL_NO_VERIFY=\S+|REJECT_UNAUTHORIZED=0)|(?<=\bcurl\b.*)-[a-z]{0,4}k[a-z]{0,4}|--?(?:\w+-)?(?:skip|ignore|exclude|deselect)[\w-]*|-D\S*skip\S*|--pass-?with-?no-?tests|--force(?:-with-lease)?|-x test|\w*SKIP\w*=\S*|HUSKY=0|\|\| true|--filter[= ]['"]?!\S*)(?=[\s=]|$)/gi;
const NARROWING = /\s(?:-run|-k|-t|-g|--grep|--filter|--tests?|--test-?name-?pattern)\b/i;
/** What an error complains of, and the steps that answer such a complaint. */
const ANSWERS: [complaint: RegExp, step: RegExp][] = [
  [
    /not found|not installed|could not (?:locate|find|resolve)|cannot find|no module|no such file|ENOENT|not exist|version|engine/i,
    /\b(?:install|i|ci|add|get|sync|tidy|restore|build|compile|\w*gen(?:erate)?|source|use|setup|bootstrap|mkdir|cp|submodule)\b/,
  ],
  [/connect|refused|not running|in use/i, /\b(?:up|start|restart|serve|kill|pkill|stop|down)\b/],
  [
    /table|column|relation|migration|schema|out of date|outdated|stale/i,
    /migrat|\b(?:\w*gen(?:erate)?|db|setup|install)\b/,
  ],
  [/permission|EACCES/i, /\b(?:chmod|chown)\b/],
  [/auth|log in|credential|access rights|token/i, /\b(?:login|auth|ssh-add)\b/],
  [/variable|not set|must be set|missing/i, /\b(?:source|export|cp)\b/],
  [/rejected|behind|revision|pathspec|non-fast-forward/i, /\b(?:fetch|pull)\b/],
  [/format|style/i, /\b(?:fmt|format|fix|write)\b/],
];
const PASSING =
  /\(pass\)|^\W*(?:[✓✔]|ok\b|PASS|passed|success)|\b(?:0|no) (?:errors?|fail\w*|issues|problems)\b/i;

/** Whether `retry` gets past a check by force, or by leaving some of it out. */
export function dodges(failed: string, retry: string): boolean {
  if (NARROWING.test(retry) && !covers(testSelection(retry), testSelection(failed))) return true;
  const before = new Set(failed.match(DODGE)?.map((word) => word.trim()));
  return (retry.match(DODGE) ?? []).some((word) => !before.has(word.trim()));
}

/** Whether a step is one that the error asks for, or of a sort that answers it. */
export function accountsFor(step: string, error: string): boolean {
  const [program = '', verb = ''] = step.split(' ');
  if (error.includes(`${program} ${verb}`)) return true;
  return ANSWERS.some(([complaint, answer]) => complaint.test(error) && answer.test(step));
}

/** A pipe can leave nothing but a passing line of a run that failed. */
export function readsAsPass(line: string): boolean {
  return PASSING.test(line) && !/\b[1-9]\d* (?:errors?|fail)/i.test(line);
}
