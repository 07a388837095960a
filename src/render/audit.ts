import { isHookCommand } from '../agents/hook-command.js';
import type { Checkout } from '../agents/hook-setup.js';
import type { HookSetting, Origin } from '../agents/settings-audit.js';
import { counted, oneLine } from '../base/text.js';
import type { Audit } from '../health/audit/audit.js';
import { groupedBy } from '../insight/counting.js';
import { shownPath } from '../install/checkout.js';
import { columns, section } from './layout.js';
import type { Surface } from './output.js';

export function auditLines(
  audit: Audit,
  checkout: Checkout,
  { colours, width }: Surface,
): string[] {
  const table = <Item extends Origin & { inactive?: string }>(
    title: string,
    items: readonly Item[],
    cellsOf: (item: Item) => string[],
  ) => {
    const rows = items.map((item) => {
      const cells = cellsOf(item).map((cell) => oneLine(cell));
      const last = `${item.inactive ? `(off: ${item.inactive}) ` : ''}${cells.pop() ?? ''}`;
      return [colours.cyan(item.scope), ...cells, last];
    });
    return section(colours.bold(title), columns(rows, width - 2));
  };
  const named = (what: string, names: readonly string[]) =>
    names.length > 0 ? ` (${what}: ${names.join(', ')})` : '';
  const findings = audit.findings.flatMap(({ message, fix }) => [
    `${colours.yellow('warn')}  ${oneLine(message)}`,
    `      ${oneLine(fix)}`,
  ]);

  return [
    colours.bold("Claude Code's settings"),
    ...table('Files', audit.sources, ({ state, file }) => [state, shownPath(checkout, file)]),
    ...table('Permissions', audit.permissions, ({ effect, rule }) => [effect, rule]),
    ...table('Hooks', withOursAsOne(audit.hooks), ({ event, matcher, runs }) => [
      matcher ? `${event} ${matcher}` : event,
      runs,
    ]),
    ...table('MCP servers', audit.mcpServers, ({ name, transport, runs, variables, headers }) => [
      name,
      transport,
      runs + named('variables', variables) + named('headers', headers),
    ]),
    ...table('Environment', audit.environment, ({ name }) => [name]),
    ...table('Plugins', audit.plugins, ({ name, enabled, installed }) => [
      name,
      `${enabled ? 'enabled' : 'disabled'}${installed ? '' : ', not installed'}`,
    ]),
    ...(findings.length > 0
      ? section(colours.bold('Flagged'), findings)
      : ['', 'Nothing is flagged.']),
  ];
}

function withOursAsOne(hooks: readonly HookSetting[]): HookSetting[] {
  const ours = groupedBy(
    hooks.filter(({ runs }) => isHookCommand(runs)),
    ({ file }) => file,
  );
  return [
    ...hooks.filter(({ runs }) => !isHookCommand(runs)),
    ...ours.flatMap(([, [first, ...rest]]) =>
      first
        ? {
            ...first,
            event: counted(rest.length + 1, 'event'),
            matcher: null,
            runs: 'backstory log',
          }
        : [],
    ),
  ];
}
