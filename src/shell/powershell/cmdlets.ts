/** Each cmdlet as the POSIX command that does the same, so that no other code need know cmdlets. */
import { wordSet } from '../../base/text.js';
import type { Signature } from './parameters.js';
import { implied, type Token } from './syntax.js';

/** What a cmdlet was given. Paths have forward slashes. */
export interface Given {
  of(parameter: string): Token[];
  has(parameter: string): boolean;
  /** `Path`, and the arguments that fit no parameter. */
  paths: Token[];
  rest: Token[];
  /** Files come down the pipe, and not their text. */
  isPipedFiles: boolean;
}

export interface Equivalent {
  words: (string | Token)[];
  /** The file that its output goes to. */
  output?: { target: Token; appends: boolean };
  /** It starts a program whose exit status it does not pass on. */
  isApart?: boolean;
}

export interface Cmdlet extends Signature {
  /** The first is its own name, and the others are aliases. */
  names: string;
  as(given: Given): Equivalent;
}

const VARIABLES = /^(?:env|variable):|\bEnvironment(?:::|\/?$)/i;

const runs = (...words: (string | Token)[]): Equivalent => ({ words });

function flag(given: Given, parameter: string, spelling: string): string[] {
  return given.has(parameter) ? [spelling] : [];
}

/** The environment is a drive, whose files are the variables. */
function onFiles(program: string, { paths }: Given): Equivalent {
  return paths.some(({ value }) => VARIABLES.test(value)) ? runs('env') : runs(program, ...paths);
}

function reads(given: Given): Equivalent {
  return given.paths.length > 0 ? onFiles('cat', given) : runs('xargs', 'cat');
}

function writes(given: Given, appends: boolean): Equivalent {
  const text = [...given.of('Value'), ...given.of('InputObject'), ...given.rest];
  const [target] = given.of('Path');
  if (target && VARIABLES.test(target.value)) return runs('export', target);
  const words = text.length > 0 ? ['echo', ...text] : ['cat'];
  return { words, output: target && { target, appends: appends || given.has('Append') } };
}

function changes(program: string, given: Given, ...operands: Token[]): Equivalent {
  if (given.has('WhatIf')) return runs('ls', ...operands);
  if (given.paths.some(({ value }) => VARIABLES.test(value))) return runs('unset', ...operands);
  const flags = [...flag(given, 'Recurse', '-r'), ...flag(given, 'Force', '-f')];
  return runs(...(given.paths.length > 0 ? [] : ['xargs']), program, ...flags, ...operands);
}

function transfers(program: string, given: Given): Equivalent {
  return changes(program, given, ...given.paths, ...given.of('Destination'));
}

function renames(given: Given): Equivalent {
  const folder = given.paths[0]?.value.replace(/[^/]*$/, '') ?? '';
  const targets = given.of('NewName').map((name) => ({ ...name, value: folder + name.value }));
  return changes('mv', given, ...given.paths, ...targets);
}

function creates(given: Given): Equivalent {
  const [[folder], [name]] = [given.of('Path'), given.of('Name')];
  const inside = folder && name && { ...name, value: `${folder.value}/${name.value}` };
  const target = inside ?? folder ?? name;
  const [type] = given.of('ItemType');
  if (!target) return runs('touch');
  if (/^d/i.test(type?.value ?? '')) return runs('mkdir', target);
  if (type && !/^f/i.test(type.value)) return runs('ln', ...given.of('Value'), target);
  if (!given.has('Value')) return runs('touch', target);
  return { words: ['echo', ...given.of('Value')], output: { target, appends: false } };
}

function searches(given: Given): Equivalent {
  const flags = [...flag(given, 'Quiet', '-q'), ...flag(given, 'NotMatch', '-v')];
  const patterns = given.of('Pattern').flatMap((pattern) => ['-e', pattern]);
  const program = given.isPipedFiles ? ['xargs', 'grep'] : ['grep'];
  return runs(...program, ...flags, ...patterns, ...given.paths);
}

function selects(given: Given): Equivalent {
  if (given.has('First')) return runs('head', '-n', ...given.of('First'));
  return given.has('Last') ? runs('tail', '-n', ...given.of('Last')) : runs('cut');
}

function starts(given: Given): Equivalent {
  const args = given.of('ArgumentList').flatMap((list) => {
    const words = list.value.match(/"[^"]*"|\S+/g) ?? [];
    return words.map((word) => ({ ...list, value: word.replace(/^"(.*)"$/s, '$1') }));
  });
  const directory = given.of('WorkingDirectory');
  const wrapper = directory.length > 0 ? ['env', '-C', ...directory] : [];
  return { words: [...wrapper, ...given.of('Path'), ...args], isApart: true };
}

const PATH = { positional: 'Path' };
const WRITER = {
  positional: 'Path Value',
  valued: 'InputObject Width Delimiter',
  switches: 'Append NoNewline NoClobber NoTypeInformation AsByteStream',
};
const TRANSFER = { positional: 'Path Destination', switches: 'Recurse Container' };

/** Cmdlets whose arguments say nothing that is asked about. */
function plain(program: string, ...cmdlets: string[]): Cmdlet[] {
  return cmdlets.map((names) => ({ names, as: () => runs(program) }));
}

const CMDLETS: Cmdlet[] = [
  {
    names: 'Get-Content gc cat type',
    ...PATH,
    valued: 'TotalCount Tail Head First Last ReadCount Delimiter',
    switches: 'Raw Wait AsByteStream',
    as: reads,
  },
  ...['Import-Csv ipcsv', 'Import-Clixml', 'Import-PowerShellDataFile', 'Format-Hex fhx'].map(
    (names) => ({ names, ...PATH, valued: 'Delimiter Header', as: reads }),
  ),
  { names: 'Select-Xml', positional: 'XPath Path', as: reads },
  {
    names: 'Select-String sls',
    positional: 'Pattern Path',
    valued: 'Context InputObject',
    switches: 'Quiet NotMatch SimpleMatch CaseSensitive AllMatches List Raw NoEmphasis',
    as: searches,
  },
  {
    names: 'Get-ChildItem gci ls dir',
    positional: 'Path Filter',
    valued: 'Depth Attributes',
    switches: 'Recurse Name File Directory Hidden',
    as: (given) => onFiles('ls', given),
  },
  ...['Get-Item gi', 'Get-ItemProperty gp', 'Resolve-Path rvpa'].map((names) => ({
    names,
    ...PATH,
    as: (given: Given) => onFiles('ls', given),
  })),
  { names: 'Set-Content sc', ...WRITER, as: (given) => writes(given, false) },
  { names: 'Add-Content ac', ...WRITER, as: (given) => writes(given, true) },
  ...['Out-File', 'Export-Csv epcsv', 'Export-Clixml', 'Clear-Content clc'].map((names) => ({
    names,
    ...WRITER,
    positional: 'Path Encoding',
    as: (given: Given) => writes(given, false),
  })),
  {
    names: 'Tee-Object tee',
    ...PATH,
    valued: 'Variable',
    switches: 'Append',
    as: (given) => runs('tee', ...flag(given, 'Append', '-a'), ...given.paths),
  },
  { names: 'New-Item ni', ...PATH, valued: 'ItemType Name Value Target', as: creates },
  {
    names: 'Remove-Item ri rm del erase rd rmdir',
    ...PATH,
    switches: 'Recurse',
    as: (given) => changes('rm', given, ...given.paths),
  },
  { names: 'Copy-Item cpi cp copy', ...TRANSFER, as: (given) => transfers('cp', given) },
  { names: 'Move-Item mi mv move', ...TRANSFER, as: (given) => transfers('mv', given) },
  { names: 'Rename-Item rni ren', positional: 'Path NewName', as: renames },
  { names: 'Set-Location sl cd chdir', ...PATH, as: (given) => onFiles('cd', given) },
  { names: 'Push-Location pushd', ...PATH, as: (given) => onFiles('pushd', given) },
  { names: 'Test-Path', ...PATH, valued: 'PathType', as: ({ paths }) => runs('test', ...paths) },
  ...['Write-Output echo write', 'Write-Host', 'Write-Warning', 'Write-Error'].map((names) => ({
    names,
    positional: 'InputObject',
    valued: 'Object Message ForegroundColor BackgroundColor Separator',
    switches: 'NoNewline NoEnumerate',
    as: (given: Given) => {
      const text = ['InputObject', 'Object', 'Message'].flatMap((name) => given.of(name));
      return runs('echo', ...text, ...given.rest);
    },
  })),
  {
    names: 'Select-Object select',
    valued: 'First Last Skip SkipLast Property ExpandProperty Index',
    as: selects,
  },
  { names: 'Compare-Object compare', as: ({ rest }) => runs('diff', ...rest) },
  {
    names: 'Out-Null',
    as: () => ({ words: ['cat'], output: { target: implied('/dev/null'), appends: false } }),
  },
  {
    names: 'Start-Process saps start',
    positional: 'Path ArgumentList',
    valued: `WorkingDirectory WindowStyle Verb RedirectStandardOutput RedirectStandardError
      RedirectStandardInput`,
    switches: 'Wait NoNewWindow',
    as: starts,
  },
  {
    names: 'Invoke-Expression iex',
    positional: 'Command',
    as: (given) => runs('pwsh', '-Command', ...given.of('Command')),
  },
  ...['Invoke-WebRequest iwr', 'Invoke-RestMethod irm'].map((names) => ({
    names,
    positional: 'Uri',
    valued: 'Method Headers Body ContentType OutFile TimeoutSec',
    switches: 'UseBasicParsing',
    as: (given: Given) => {
      const method = given.of('Method').flatMap(({ value }) => ['-X', value.toUpperCase()]);
      return runs('curl', ...method, ...given.of('Uri'), ...given.rest);
    },
  })),
  { names: 'Get-Command gcm', as: ({ rest }) => runs('which', ...rest) },
  { names: 'Stop-Process spps', as: ({ rest }) => runs('kill', ...rest) },
  { names: 'throw', as: () => runs('exit', '1') },
  ...plain('popd', 'Pop-Location popd'),
  ...plain('pwd', 'Get-Location gl pwd'),
  ...plain('set', 'Get-Variable gv'),
  ...plain('sleep', 'Start-Sleep'),
  ...plain('date', 'Get-Date'),
  ...plain('ps', 'Get-Process gps'),
  ...plain('wc', 'Measure-Object measure'),
  ...plain('sort', 'Sort-Object', 'Group-Object group'),
  ...plain('grep', 'Where-Object where ?'),
  ...plain('awk', 'ForEach-Object foreach %'),
  ...plain('jq', 'ConvertFrom-Json', 'ConvertTo-Json'),
  ...plain('cat', 'Out-String', 'Out-Host oh', 'Format-Table ft', 'Format-List fl'),
  ...plain('true', 'Join-Path', 'Split-Path', 'Set-StrictMode'),
];

const BY_NAME = new Map(
  CMDLETS.flatMap((cmdlet) =>
    [...wordSet(cmdlet.names.toLowerCase())].map((name) => [name, cmdlet] as const),
  ),
);

export function cmdletNamed(name: string): Cmdlet | undefined {
  return BY_NAME.get(name.toLowerCase());
}
