import { chmodSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileChanges } from '../../../src/shell/files/changes.js';
import { parseCommand } from '../../../src/shell/parse.js';
import { cmdletNamed } from '../../../src/shell/powershell/cmdlets.js';
import { usePowerShell } from '../../support/real-powershell.js';
import { onRelease } from '../../support/released.js';
import { World } from '../../support/world.js';

const parse = (command) => parseCommand({ command, shell: 'powershell' });

function inPowerShell(repo, script) {
  repo.at(repo.world.root).write({ 'script.ps1': script });
  const args = ['-NoProfile', '-File', join(repo.world.root, 'script.ps1')];
  const { stdout, stderr } = repo.exec('pwsh', args);
  expect(stderr).toBe('');
  return stdout;
}

const CALLS = [
  `show 'it''s' "a ""b"" \`"c\`"" x\`;y`,
  'show a `\n  b # c\nshow <# d #> e',
  'show --format=%H,%s -- a#b',
  `show "a;b|c" '$x'; & 'show' “curly quotes”`,
  `show @'\none "1"\n'two'\n'@ after`,
  `$name = 'a b'; show $name && show "$name" 2>&1`,
  'if ($true) { show in-if }\nforeach ($each in 1) { show in-loop }',
  'try { show tried } finally { show at-last }',
  '$table = @{ first = 1; second = 2 }; & { show in-block }',
  `Invoke-Expression 'show evaluated'`,
  'show piped |\n  Out-String -Stream',
];

const WRITES = [
  `Set-Content -Path sub\\new.txt -Value 'one'`,
  `add-content -Val 'more' a.txt`,
  `@'\none\ntwo\n'@ | Out-File -Encoding utf8 -FilePath new.txt`,
  `'one' > new.txt; "two" >> a.txt`,
  `ni -Path sub -Name new.txt -ItemType File -Value 'one' | Out-Null`,
  'del a.txt, .\\sub\\b.txt -ea SilentlyContinue',
  'Remove-Item a.txt -WhatIf',
  'Copy-Item -Destination sub\\c.txt a.txt',
  'Move-Item a.txt sub\\',
  'Rename-Item sub\\b.txt c.txt',
  'Push-Location sub; Remove-Item -LiteralPath b.txt; Pop-Location; ri a.txt',
  `$file = Join-Path $PWD 'new.txt'; [IO.File]::WriteAllText($file, 'one')`,
  `(Get-Content a.txt) -replace 'a', 'b' | Set-Content a.txt`,
];

test('commands are read as the real PowerShell runs them', (context) => {
  const world = usePowerShell(new World(), context);
  const place = world.repo().at(world.folder('scripts'));
  place.at(world.bin).write({ show: `#!/bin/sh\nprintf '%s~' "$@" >>"${place.path}/shown"\n` });
  chmodSync(join(world.bin, 'show'), 0o755);
  const before = { 'a.txt': 'a\n', 'sub/b.txt': 'b\n' };
  WRITES.forEach((_, index) => place.at(String(index)).write(before));
  const printed = inPowerShell(
    place,
    [
      ...CALLS,
      ...WRITES.map((command, index) => `cd ${place.path}/${index}\n${command}`),
      'Get-Alias | ForEach-Object { "alias $($_.Name) $($_.Definition)" }',
    ].join('\n'),
  );

  const shown = CALLS.flatMap(parse).filter(({ program }) => program === 'show');
  expect(shown.flatMap(({ args }) => args)).toEqual(place.read('shown').split('~').slice(0, -1));

  WRITES.forEach((command, index) => {
    const folder = place.at(String(index));
    const files = readdirSync(folder.path, { recursive: true }).filter((name) =>
      statSync(join(folder.path, name)).isFile(),
    );
    const changed = [
      ...files.filter((name) => folder.read(name) !== before[name]),
      ...Object.keys(before).flatMap((name) => (folder.exists(name) ? [] : `deleted ${name}`)),
    ];
    const read = fileChanges(parse(command));
    const expected = read.map(({ op, path }) => (op === 'delete' ? `deleted ${path}` : path));
    expect.soft(expected.sort(), command).toEqual(changed.sort());
    for (const { path, content } of read.filter((each) => each.content !== undefined)) {
      expect.soft(folder.read(path), command).toContain(content.trimEnd());
    }
  });

  const aliases = [...printed.matchAll(/^alias (\S+) (\S+)$/gm)];
  expect(aliases.length).toBeGreaterThan(50);
  const misread = aliases.filter(([, alias, name]) => cmdletNamed(alias) !== cmdletNamed(name));
  expect(misread.map(([line]) => line)).toEqual([]);
});

test('a Windows session is imported on another system, and the release opens it', (context) => {
  const world = new World();
  const repo = world.repo();
  const cwd = 'C:\\Users\\Ada\\shop';
  const call = (call_id, command, output) => [
    {
      type: 'function_call',
      name: 'shell_command',
      call_id,
      arguments: JSON.stringify({ command }),
    },
    { type: 'function_call_output', call_id, output: `Exit code: 0\nOutput:\n${output}` },
  ];
  const payloads = [
    ...call('a', 'type config\\local.json', 'only-on-this-desk'),
    ...call('b', 'del src\\old.js', ''),
    ...call('c', `cd ${cwd}; node_modules\\.bin\\jest`, `PASS ${cwd}\\a.test.js`),
  ];
  const records = [
    { type: 'session_meta', payload: { id: 'from-windows', cwd } },
    { type: 'event_msg', payload: { type: 'user_message', message: 'Remove the old cart' } },
    ...payloads.map((payload) => ({ type: 'response_item', payload })),
  ].map((record, second) =>
    JSON.stringify({ timestamp: `2026-03-02T10:00:0${second}Z`, ...record }),
  );
  repo.at(world.root).write({ 'rollout-windows.jsonl': `${records.join('\n')}\n` });
  repo.run(
    'import',
    '--agent',
    'codex',
    '--from-root',
    cwd,
    '--source',
    join(world.root, 'rollout-windows.jsonl'),
  );

  const story = (clone) =>
    clone
      .events('from-windows')
      .filter(({ kind }) => kind === 'command' || kind === 'edit')
      .map(({ command, op, path }) => command ?? `${op} ${path}`);
  expect(story(repo)).toEqual([
    'type config\\local.json',
    'del src\\old.js',
    'delete src/old.js',
    'cd .; node_modules\\.bin\\jest',
  ]);
  expect(repo.events('from-windows').at(-1).verdicts).toEqual({ test: 'passed' });
  expect(repo.everyObject()).not.toMatch(/only-on-this-desk|Ada/);
  expect(story(onRelease(repo, context))).toEqual(story(repo));
});
