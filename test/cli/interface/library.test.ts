import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import ts from 'typescript';
import { beforeAll, expect, test } from 'vitest';
import { expectNoneGone } from '../../support/released-names.js';

const project = join(import.meta.dirname, '..', '..', '..');
/** Outside node_modules, whose types API Extractor would take for another package's. */
const folder = join(project, '.tools', `types-${process.pid}`);
const entry = join(folder, 'index.d.ts');
/** Programs reach these through `Memory`, although they are not exported by name. */
const REACHED = ['learnings', 'ledger'];

beforeAll(() => {
  const tsc = join(project, 'node_modules', 'typescript', 'bin', 'tsc');
  execFileSync(process.execPath, [tsc, '-p', project, '--noCheck', '--outDir', folder]);
  return () => rmSync(folder, { recursive: true });
});

test("the report of the library's types is current", async () => {
  const config = ExtractorConfig.prepare({
    configObject: {
      projectFolder: project,
      mainEntryPointFilePath: entry,
      newlineKind: 'lf',
      compiler: { tsconfigFilePath: join(project, 'tsconfig.json'), skipLibCheck: true },
      apiReport: {
        enabled: true,
        reportFileName: 'library',
        reportFolder: folder,
        reportTempFolder: join(folder, 'temp'),
        includeForgottenExports: true,
      },
    },
    packageJsonFullPath: join(project, 'package.json'),
  });
  const messageCallback = (message) => (message.handled = message.logLevel !== 'error');
  expect(Extractor.invoke(config, { localBuild: true, messageCallback }).errorCount).toBe(0);
  const report = readFileSync(join(folder, 'library.api.md'), 'utf8');
  await expect(report.replace(/^ *\/\/ (@public )?\(undocumented\)\n/gm, '')).toMatchFileSnapshot(
    'library.api.md',
  );
});

test('no export of the library, and no member of one, has gone', async () => {
  const program = ts.createProgram([entry], { module: ts.ModuleKind.NodeNext, strict: true });
  const checker = program.getTypeChecker();
  const isPublic = ({ valueDeclaration: declaration }) =>
    !declaration ||
    !(ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier);
  const namesIn = (name, type) => {
    const members = type.isUnion() ? [] : type.getProperties().filter(isPublic);
    return [name].concat(
      members.flatMap((member) =>
        name === 'Memory' && REACHED.includes(member.name)
          ? namesIn(`${name}.${member.name}`, checker.getTypeOfSymbol(member))
          : `${name}.${member.name}`,
      ),
    );
  };
  const index = checker.getSymbolAtLocation(program.getSourceFile(entry));
  const names = checker
    .getExportsOfModule(index)
    .flatMap((each) => namesIn(each.name, checker.getDeclaredTypeOfSymbol(each)));
  await expectNoneGone('library.txt', names);
});
