import { render, type Instance } from 'ink';
import type { Screen, Tabs } from '../screen.js';
import { Browser } from './browser.js';
import { FRAME_HEIGHT, Window } from './window.js';

/** The second screen, which leaves the shell's as it was, and marked pastes. */
const ENTER = '\x1b[?1049h\x1b[?2004h';
const LEAVE = '\x1b[?2004l\x1b[?1049l';
const CLEAR = '\x1b[2J\x1b[H';
const NARROWEST = 20;
const TERMINATED = 143;

/** Opens `screens`, each on top of the one before, and returns when the person quits. */
export async function show(
  screens: readonly (Screen | Tabs)[],
  sanitize: (text: string) => string,
) {
  const { stdout } = process;
  let ink: Instance | undefined = undefined;
  let isShown = true;
  const browser: Browser = new Browser({
    get size() {
      // ink ends with a line break, which takes the last row.
      const height = Math.max(1, (stdout.rows || 24) - FRAME_HEIGHT - 1);
      // And it may cut a line of wide characters one column late.
      return { width: Math.max(NARROWEST, (stdout.columns || 80) - 1), height };
    },
    clean: (text) => sanitize(text).replaceAll('\t', '    '),
    redraw: () => isShown && ink?.rerender(<Window browser={browser} />),
    quit: () => ink?.unmount(),
  });
  const onResize = () => {
    ink?.clear();
    stdout.write(CLEAR);
    browser.resized();
    browser.redraw();
  };
  const leave = () => {
    if (isShown) stdout.write(LEAVE);
    isShown = false;
  };

  for (const screen of screens) browser.open(screen);
  stdout.write(ENTER + CLEAR);
  stdout.on('resize', onResize);
  process.once('exit', leave);
  // Otherwise the shell would be left on the second screen.
  process.once('SIGTERM', () => process.exit(TERMINATED));
  try {
    ink = render(<Window browser={browser} />, {
      stdout: withoutHeight(stdout),
      exitOnCtrlC: false,
      patchConsole: false,
      maxFps: 60,
    });
    browser.refresh();
    await ink.waitUntilExit();
  } finally {
    stdout.off('resize', onResize);
    leave();
  }
}

/** When a frame is as high as the window, as after it shrinks, ink erases the shell's scrollback. */
function withoutHeight(stdout: NodeJS.WriteStream): NodeJS.WriteStream {
  return new Proxy(stdout, {
    get(stream, name) {
      if (name === 'rows') return Infinity;
      const member: unknown = Reflect.get(stream, name);
      return typeof member === 'function' ? (member.bind(stream) as unknown) : member;
    },
  });
}
