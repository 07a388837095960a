import {
  getNodeValue,
  parseTree,
  printParseErrorCode,
  visit,
  type Node,
  type ParseError,
  type ParseOptions,
} from 'jsonc-parser';
import { UnusableSettings } from '../../base/errors.js';
import { asObject, MAX_NESTING, type JsonObject } from '../../base/json.js';
import type { JsonPath } from '../hook-setup.js';

const PROBLEMS: Record<ReturnType<typeof printParseErrorCode>, string> = {
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing before this',
  EndOfFileExpected: 'there is text after the last }',
  InvalidCharacter: 'a string holds a control character',
  InvalidCommentToken: 'there is a comment',
  InvalidEscapeCharacter: 'a backslash in a string must be doubled',
  InvalidNumberFormat: 'a number is malformed',
  InvalidSymbol: 'this is not JSON; names and text need straight double quotes',
  InvalidUnicode: 'a \\u escape is malformed',
  PropertyNameExpected: 'a name in double quotes is missing',
  UnexpectedEndOfComment: 'a comment is not closed',
  UnexpectedEndOfNumber: 'a number is malformed',
  UnexpectedEndOfString: 'a string is not closed',
  ValueExpected: 'a value is missing',
  '<unknown ParseErrorCode>': 'this is not JSON',
};

/** The text of a JSON settings file, which may have comments, and where each value lies in it. */
export class JsonDocument {
  readonly root: Node;

  constructor(
    readonly text: string,
    /** What messages call the file. */
    readonly name: string,
  ) {
    this.checkNesting();
    const { root, error } = parse(text, { allowTrailingComma: true });
    if (error) throw this.problemAt(error.offset, PROBLEMS[printParseErrorCode(error.error)]);
    if (root?.type !== 'object') {
      throw this.problemAt(root?.offset ?? 0, 'the settings must be an object, in { and }');
    }
    this.root = root;
  }

  get value(): JsonObject {
    return asObject(getNodeValue(this.root));
  }

  /** Of two properties with one name the last counts, as it does for `JSON.parse`. */
  find(path: JsonPath): Node | undefined {
    let node: Node | undefined = this.root;
    for (const step of path) {
      if (typeof step === 'number') node = node?.children?.[step];
      else if (node?.type !== 'object') return undefined;
      else node = node.children?.findLast((each) => nameOf(each) === step)?.children?.[1];
    }
    return node;
  }

  /** The first line with a comment or a trailing comma, which a strict reader rejects. */
  firstLenientLine(): number | undefined {
    const { error } = parse(this.text, { disallowComments: true });
    return error && this.lineAt(error.offset);
  }

  spliced(start: number, end: number, replacement = ''): JsonDocument {
    const text = this.text.slice(0, start) + replacement + this.text.slice(end);
    return new JsonDocument(text, this.name);
  }

  problemAt(offset: number, problem: string): UnusableSettings {
    return new UnusableSettings(
      `${this.name}, line ${this.lineAt(offset)}: ${problem}.`,
      `Correct ${this.name}, which was left as it is.`,
    );
  }

  private checkNesting(): void {
    let depth = 0;
    const begin = (offset: number) => {
      if (++depth <= MAX_NESTING) return;
      throw this.problemAt(offset, `this is nested more than ${MAX_NESTING} levels deep`);
    };
    const end = () => depth--;
    visit(this.text, {
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: end,
      onArrayEnd: end,
    });
  }

  private lineAt(offset: number): number {
    return this.text.slice(0, offset).split(/\r\n|\r|\n/).length;
  }
}

function nameOf(property: Node): unknown {
  return property.children?.[0]?.value;
}

function parse(text: string, options: ParseOptions) {
  const errors: ParseError[] = [];
  // A space in place of the byte-order mark keeps every offset right.
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors, options);
  return { root, error: errors.at(0) };
}
