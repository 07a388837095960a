import { stripVTControlCharacters } from 'node:util';
import { Box, Text, useInput } from 'ink';
import { useRef } from 'react';
import { oneLine } from '../../base/text.js';
import type { Browser } from './browser.js';
import type { Field } from './field.js';
import { keysOf } from './keys.js';
import type { Line } from './view.js';

/** The title, the status line and the legend. */
export const FRAME_HEIGHT = 3;
const EDITOR_ROWS = 5;
/** With the tabs, it fits in 80 columns. */
const LONGEST_PROJECT_NAME = 24;
const [PASTE_START, PASTE_END] = ['[200~', '[201~'];

interface Props {
  browser: Browser;
}

export function Window({ browser }: Props) {
  const isPasting = useRef(false);
  useInput((input, key) => {
    if (input === PASTE_START || input === PASTE_END) isPasting.current = input === PASTE_START;
    else if (isPasting.current) browser.paste(input);
    else for (const each of keysOf(input, key)) browser.press(each);
  });

  const { size, mode, view } = browser;
  const editorHeight = mode.kind === 'editing' ? Math.min(EDITOR_ROWS + 2, size.height) : 0;
  const height = size.height - editorHeight;
  return (
    <Box flexDirection="column" width={size.width}>
      <Title browser={browser} />
      <Box flexDirection="column" height={height}>
        {view
          ?.lines()
          .slice(0, height)
          .map((line, position) => (
            <BodyLine key={position} browser={browser} line={line} />
          ))}
      </Box>
      {mode.kind === 'editing' && (
        <Box borderStyle="round" height={editorHeight} overflow="hidden" paddingX={1}>
          <Typing browser={browser} field={mode.field} length={size.width * (EDITOR_ROWS - 2)} />
        </Box>
      )}
      <Box height={1} overflow="hidden">
        <Status browser={browser} />
      </Box>
      <Legend browser={browser} />
    </Box>
  );
}

function Title({ browser: { tabs, stack, view } }: Props) {
  if (!tabs || stack.length > tabs.depth + 1) {
    const names = [tabs?.title, view?.title].filter(Boolean);
    return (
      <Text bold wrap="truncate">
        {oneLine(names.join(' › '))}
      </Text>
    );
  }
  return (
    <Text wrap="truncate">
      <Text bold>{oneLine(tabs.title, LONGEST_PROJECT_NAME)} </Text>
      {tabs.views.map(({ title }, position) => {
        const label = `${position + 1} ${title}`;
        return position === tabs.active ? (
          <Text key={title} inverse>
            [{label}]
          </Text>
        ) : (
          <Text key={title} dimColor>
            {' '}
            {label}{' '}
          </Text>
        );
      })}
    </Text>
  );
}

function BodyLine({ browser, line }: Props & { line: Line }) {
  const text = browser.clean(line.text).replaceAll('\n', ' ');
  const isSelected = line.style === 'selected';
  return (
    <Text wrap="truncate" inverse={isSelected} dimColor={line.style === 'quiet'}>
      {(isSelected ? stripVTControlCharacters(text) : text) || ' '}
    </Text>
  );
}

function Typing({ browser, field, length }: Props & { field: Field; length: number }) {
  const { before, at, after } = field.around(length);
  return (
    <Text>
      {browser.clean(before)}
      <Text inverse>{browser.clean(at)}</Text>
      {browser.clean(after)}
    </Text>
  );
}

function Status({ browser }: Props) {
  const { mode, message, view, size } = browser;
  if (mode.kind === 'asking')
    return <Text bold>{oneLine(`${mode.action.question ?? ''} (y/n)`)}</Text>;
  const isSearching = mode.kind === 'searching';
  return (
    <>
      <Box flexShrink={0} marginRight={isSearching || view?.query ? 2 : 0}>
        {isSearching ? (
          <Text>
            /<Typing browser={browser} field={mode.field} length={Math.floor(size.width / 2)} />
          </Text>
        ) : (
          view?.query && <Text>/{oneLine(view.query, Math.floor(size.width / 2))}</Text>
        )}
      </Box>
      <Box flexGrow={1}>
        <Text color="yellow" wrap="truncate">
          {oneLine(message)}
        </Text>
      </Box>
      <Box flexShrink={0} marginLeft={1}>
        <Text dimColor>{view?.position}</Text>
      </Box>
    </>
  );
}

function Legend({ browser }: Props) {
  return (
    <Text wrap="truncate">
      {hintsOf(browser).map(([key, label]) => (
        <Text key={key}>
          <Text bold>{key}</Text> <Text dimColor>{label}</Text>
          {'  '}
        </Text>
      ))}
    </Text>
  );
}

/** Where they do not all fit, the keys that every screen has give way. */
function hintsOf({ mode, view, stack, size }: Browser): string[][] {
  if (mode.kind === 'working') return [['^C', 'quit']];
  if (mode.kind === 'asking')
    return [
      ['y', 'yes'],
      ['n', 'no'],
    ];
  if (mode.kind === 'editing')
    return [
      ['enter', 'save'],
      ['esc', 'cancel'],
      ['^U', 'erase'],
    ];
  if (mode.kind === 'searching')
    return [
      ['enter', 'keep'],
      ['esc', 'clear'],
      ['↑↓', 'move'],
    ];
  const own = [
    ...(view?.hints() ?? []),
    ...(view?.choices() ?? []).map(({ key, label }) => [key, label]),
  ];
  const back = stack.length > 1 ? [['esc', 'back']] : [];
  const common = [['↑↓', 'move'], ['/', 'search'], ...back, ['q', 'quit'], ['?', 'keys']];
  const widthOf = (hints: string[][]) => hints.map((hint) => hint.join(' ')).join('  ').length + 2;
  while (common.length > 1 && widthOf([...own, ...common]) > size.width) common.shift();
  while (own.length > 0 && widthOf([...own, ...common]) > size.width) own.pop();
  return [...own, ...common];
}
