import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

const source = join(import.meta.dirname, '..', '..', '..', 'src');
/** Other classes that the exports lead to are plumbing, which no program should call. */
const PUBLIC_CLASSES = ['Learnings', 'Ledger'];
const HIDDEN = ts.ModifierFlags.Private | ts.ModifierFlags.Protected;

/** The library's exports, and the named types that they lead to, each with its members. */
class Surface {
  described = new Map();

  constructor() {
    const { config } = ts.readConfigFile(join(source, '..', 'tsconfig.json'), ts.sys.readFile);
    const { options } = ts.parseJsonConfigFileContent(config, ts.sys, join(source, '..'));
    const program = ts.createProgram([join(source, 'index.ts')], options);
    this.checker = program.getTypeChecker();
    const index = this.checker.getSymbolAtLocation(program.getSourceFile(join(source, 'index.ts')));
    this.exported = this.checker
      .getExportsOfModule(index)
      .map((each) => this.checker.getAliasedSymbol(each));
    for (const symbol of this.exported) this.describe(symbol);
  }

  describe(symbol) {
    if (this.described.has(symbol)) return;
    this.described.set(symbol, '');
    const { checker } = this;
    const isFunction = symbol.flags & ts.SymbolFlags.Function;
    const type = isFunction
      ? checker.getTypeOfSymbol(symbol)
      : checker.getDeclaredTypeOfSymbol(symbol);
    const members = type.isUnion() ? [] : this.membersOf(type);
    const body =
      members.length > 0
        ? members.map((line) => `\n  ${line}`).join('')
        : ` ${this.spelledOut(type)}`;
    this.described.set(
      symbol,
      `${this.exported.includes(symbol) ? 'export ' : ''}${symbol.name}:${body}`,
    );
  }

  membersOf(type) {
    const isPublic = (member) =>
      !member.getJsDocTags().some(({ name }) => name === 'internal') &&
      !(member.valueDeclaration && ts.getCombinedModifierFlags(member.valueDeclaration) & HIDDEN);
    return type
      .getProperties()
      .filter(isPublic)
      .map((member) => {
        const mark = member.flags & ts.SymbolFlags.Optional ? '?' : '';
        return `${member.name}${mark}: ${this.text(this.checker.getTypeOfSymbol(member))}`;
      })
      .sort();
  }

  /** By its name, where it is one of ours that has one. */
  text(type) {
    const symbol = type.aliasSymbol ?? type.symbol;
    const named = ts.SymbolFlags.TypeAlias | ts.SymbolFlags.Interface | ts.SymbolFlags.Class;
    const isOurs = symbol?.declarations?.[0]?.getSourceFile().fileName.startsWith(source);
    if (!isOurs || !(symbol.flags & named) || type.aliasTypeArguments) return this.spelledOut(type);
    if (!(symbol.flags & ts.SymbolFlags.Class) || PUBLIC_CLASSES.includes(symbol.name))
      this.describe(symbol);
    return symbol.name;
  }

  /** Sorted throughout, since the compiler's own order changes with unrelated code. */
  spelledOut(type) {
    const { checker } = this;
    if (type.isUnion()) {
      return type.types
        .map((each) => this.text(each))
        .sort()
        .join(' | ')
        .replace('false | true', 'boolean');
    }
    const [call] = type.getCallSignatures();
    if (call) {
      const parameters = call.parameters.map((each) => this.text(checker.getTypeOfSymbol(each)));
      return `(${parameters.join(', ')}) => ${this.text(call.getReturnType())}`;
    }
    const given = type.objectFlags & ts.ObjectFlags.Reference ? checker.getTypeArguments(type) : [];
    if (given.length > 0)
      return `${type.symbol?.name ?? ''}<${given.map((each) => this.text(each)).join(', ')}>`;
    const isStructure =
      type.isIntersection() ||
      type.objectFlags & (ts.ObjectFlags.Anonymous | ts.ObjectFlags.Mapped);
    if (!(type.flags & ts.TypeFlags.StructuredType) || !isStructure)
      return checker.typeToString(type);
    const index = type.getStringIndexType();
    return `{ ${[...this.membersOf(type), ...(index ? [`[name]: ${this.text(index)}`] : [])].join('; ')} }`;
  }
}

test('no export of the library has gone or changed its type', async () => {
  const entries = [...new Surface().described.values()].sort();
  await expect(`${entries.join('\n\n')}\n`).toMatchFileSnapshot('../__snapshots__/library.txt');
});
