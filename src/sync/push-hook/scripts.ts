/** The shell that git runs. It starts Node only in the background, and only for a push. */
import { REACH_LAUNCHERS } from '../../config/launchers.js';
import { PUSH_NOTE } from '../../git/user-push-note.js';

export const MARK = '# Written by "backstory share", and removed by "backstory share --off".';

/** Hooks start at the top of a checkout. A linked one has a git directory within the common one. */
const FIND_NOTE = `dir=\${GIT_DIR:-.git}; [ ! -f "$dir/commondir" ] || dir=$dir/../..; note=$dir/backstory/${PUSH_NOTE}`;
const WRITE_NOTE = '{ echo $PPID >"$note"; } 2>/dev/null';
const READ_COMMAND = `push=$({ tr '\\0' ' ' </proc/$PPID/cmdline || ps -o args= -p $PPID; } 2>/dev/null)`;
const VARIABLES = 'BACKSTORY_PUSH="$PPID $push" BACKSTORY_PUSH_NOTED=1';
const APART = '</dev/null >/dev/null 2>&1 &';
/** So that the push does not share a core with Node's start. */
const PAUSE = 'sleep 0.2';

/** A pre-push hook for git's config. Git appends the arguments. */
export const CONFIGURED_COMMAND = [
  REACH_LAUNCHERS,
  'carry() { command -v backstory >/dev/null || return 0',
  FIND_NOTE,
  WRITE_NOTE,
  'updates=$(cat)',
  READ_COMMAND,
  `(${PAUSE}; printf '%s\\n' "$updates" | ${VARIABLES} backstory pre-push "$@") ${APART} }`,
  'carry',
].join('; ');

/** Git runs this for every ref that it moves, so all up to `push=` is built into the shell. */
export const TRANSACTION_SCRIPT = `#!/bin/sh
[ "$1" = committed ] || exit 0
${MARK}
# Once a push has arrived, git moves a remote-tracking ref, and names no old value.
read -r old new ref
case $ref in refs/remotes/*) ;; *) exit 0 ;; esac
case $old in *[!0]*) exit 0 ;; esac
# So does the fetch of a new branch. The shell reads the command without its separators.
if [ -r /proc/$PPID/cmdline ]; then
  read -r words </proc/$PPID/cmdline
  case $words in *gitfetch*push*) exit 0 ;; *push*) ;; *) exit 0 ;; esac
fi
${REACH_LAUNCHERS}
command -v backstory >/dev/null || exit 0
# Once for each git, however many refs it moves.
${FIND_NOTE}
{ read -r noted <"$note"; } 2>/dev/null && [ "$noted" = $PPID ] && exit 0
${WRITE_NOTE}
${READ_COMMAND}
case "$push " in *" fetch "*" push "*) exit 0 ;; *[\\ -]"push "*) ;; *) exit 0 ;; esac
(${PAUSE}; ${VARIABLES} backstory pre-push) ${APART}
exit 0
`;
