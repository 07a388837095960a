/**
 * Finds the tool calls in a script, and which of their results each `text()` prints. The script is
 * parsed and never run: constants are followed to where they are used, and all else is unknown.
 */
import type * as Acorn from 'acorn';
import { isObject } from '../../../base/json.js';
import {
  Helper,
  isPlain,
  joined,
  madeFrom,
  memberOf,
  Scope,
  Unknown,
  type ScriptCall,
  type Value,
} from './values.js';

export interface Print {
  calls: readonly ScriptCall[];
  isCertain: boolean;
}

export interface Outline {
  calls: ScriptCall[];
  prints: Print[];
  /** False where calls that run side by side each print as they finish. */
  printsInOrder: boolean;
}

type Node = Acorn.AnyNode;

/** Helpers may call each other without end. */
const MOST_STEPS = 20_000;
const PRINTERS = ['text', 'console.log'];
const PASSED_THROUGH = ['Promise.all', 'Promise.allSettled', 'Promise.resolve', 'Object.freeze'];

/** Undefined for what is no script, or too tangled to follow. */
export function outlineOf(script: string): Outline | undefined {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- an adapter cannot await
  const { parse } = require('acorn') as typeof Acorn;
  const reader = new OutlineReader();
  try {
    const lenient = { allowAwaitOutsideFunction: true, allowReturnOutsideFunction: true };
    reader.read(parse(script, { ecmaVersion: 'latest', ...lenient }), new Scope());
    return reader.outline;
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof RangeError) return undefined;
    throw error;
  }
}

class OutlineReader {
  readonly outline: Outline = { calls: [], prints: [], printsInOrder: true };
  private steps = 0;
  private conditions = 0;
  private tries = 0;
  /** What follows a `return`, a `throw` or an `exit()` may never be reached. */
  private mayHaveLeft = false;
  private returned: Value[] = [];

  private get isCertain(): boolean {
    return this.conditions === 0 && !this.mayHaveLeft;
  }

  read(node: Node | null | undefined, scope: Scope): Value {
    if (++this.steps > MOST_STEPS) throw new RangeError('The script is too tangled.');
    if (!node) return new Unknown();
    return this.readExpression(node, scope) ?? this.readControl(node, scope);
  }

  private readExpression(node: Node, scope: Scope): Value | undefined {
    const read = (inner: Node | null | undefined) => this.read(inner, scope);
    switch (node.type) {
      case 'Literal':
        return typeof node.value === 'string' || typeof node.value === 'number'
          ? node.value
          : new Unknown();
      case 'Identifier':
        return scope.get(node.name);
      case 'TemplateLiteral':
        return this.readTemplate(node, 'cooked', scope);
      case 'TaggedTemplateExpression':
        return nameOf(node.tag) === 'String.raw'
          ? this.readTemplate(node.quasi, 'raw', scope)
          : undefined;
      case 'BinaryExpression': {
        const sides = [read(node.left), read(node.right)];
        if (node.operator !== '+') return madeFrom(sides);
        const isSum = sides.every((side) => typeof side === 'number');
        return isSum ? sides.reduce((a, b) => a + b) : joined(sides);
      }
      case 'ArrayExpression':
        return node.elements.some((each) => each?.type === 'SpreadElement')
          ? undefined
          : node.elements.map(read);
      case 'ObjectExpression':
        return new Map(node.properties.flatMap((property) => this.readFields(property, scope)));
      case 'MemberExpression':
        return memberOf(read(node.object), this.readKey(node.property, node.computed, scope));
      case 'AwaitExpression':
        return read(node.argument);
      case 'ChainExpression':
        return read(node.expression);
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
      case 'FunctionDeclaration':
        return new Helper(node, scope);
      case 'CallExpression':
        return this.readCall(node, scope);
      case 'VariableDeclarator':
        this.bind(node.id, read(node.init), scope);
        return new Unknown();
      case 'AssignmentExpression':
        return this.assign(node.left, read(node.right), node.operator === '=', scope);
      case 'UpdateExpression':
        return this.assign(node.argument, new Unknown(), false, scope);
      default:
        return undefined;
    }
  }

  private readControl(node: Node, scope: Scope): Value {
    switch (node.type) {
      case 'Program':
      case 'BlockStatement':
        return this.readBlock(node.body, new Scope(scope));
      case 'IfStatement':
      case 'ConditionalExpression':
        this.read(node.test, scope);
        return this.perhaps([node.consequent, node.alternate], scope);
      case 'LogicalExpression':
        return madeFrom([this.read(node.left, scope), this.perhaps([node.right], scope)]);
      case 'ForOfStatement':
        return this.readLoop(node, scope);
      case 'ForStatement':
        this.read(node.init, scope);
        return this.perhaps([node.update, node.test, node.body], scope);
      case 'WhileStatement':
      case 'DoWhileStatement':
      case 'ForInStatement':
      case 'SwitchStatement':
        return this.perhaps(childrenOf(node), scope);
      case 'TryStatement':
        this.tries++;
        this.read(node.block, scope);
        this.tries--;
        this.perhaps([node.handler], scope);
        return this.read(node.finalizer, scope);
      case 'ReturnStatement':
        this.returned.push(this.read(node.argument, scope));
        return this.leave();
      case 'ThrowStatement':
      case 'BreakStatement':
      case 'ContinueStatement':
        return this.leave();
      default:
        return madeFrom(childrenOf(node).map((child) => this.read(child, scope)));
    }
  }

  private readBlock(statements: readonly Node[], scope: Scope): Value {
    for (const node of statements) {
      if (node.type === 'FunctionDeclaration' && node.id) {
        scope.names.set(node.id.name, new Helper(node, scope));
      }
    }
    for (const node of statements) this.read(node, scope);
    return new Unknown();
  }

  private readLoop({ left, right, body }: Acorn.ForOfStatement, scope: Scope): Value {
    const items = this.read(right, scope);
    const target = left.type === 'VariableDeclaration' ? left.declarations[0]?.id : left;
    for (const item of Array.isArray(items) ? [...items] : [madeFrom([items])]) {
      const inner = new Scope(scope);
      this.bind(target, item, inner);
      if (Array.isArray(items)) this.read(body, inner);
      else this.perhaps([body], inner);
    }
    return new Unknown();
  }

  private readCall({ callee, arguments: given }: Acorn.CallExpression, scope: Scope): Value {
    const name = nameOf(callee) ?? '';
    const isMethod = callee.type === 'MemberExpression';
    const subject = this.read(isMethod ? callee.object : callee, scope);
    const values = given.map((argument) => this.read(argument, scope));
    const [first = new Unknown()] = values;
    const method = isMethod ? this.readKey(callee.property, callee.computed, scope) : undefined;

    if (isMethod && nameOf(callee.object) === 'tools') {
      const tool = isPlain(method) ? String(method) : '';
      const isCertain = this.isCertain && (this.tries === 0 || tool !== 'apply_patch');
      const call = { tool, input: first, isCertain };
      this.outline.calls.push(call);
      return new Unknown([call]);
    }
    if (PRINTERS.includes(name)) {
      this.outline.prints.push({ calls: madeFrom(values).calls, isCertain: this.isCertain });
      return new Unknown();
    }
    if (name === 'exit') return this.leave();
    if (PASSED_THROUGH.includes(name)) return first;
    if (name === 'Object.entries' && first instanceof Map) return [...first];
    if (subject instanceof Helper && !isMethod) return this.follow(subject, values);
    if (method === 'then' && first instanceof Helper) return this.follow(first, [subject]);
    const ofList = Array.isArray(subject) ? this.readListMethod(subject, method, first) : undefined;
    if (ofList !== undefined) return ofList;

    // Whatever is handed a helper may call it.
    const inputs = madeFrom([subject, ...values]);
    this.conditions++;
    const results = values.map((each) =>
      each instanceof Helper ? this.follow(each, [inputs]) : each,
    );
    this.conditions--;
    return madeFrom([inputs, ...results]);
  }

  private readListMethod(list: Value[], method: Value | undefined, first: Value) {
    if (method === 'join') return typeof first === 'string' ? joined(list, first) : undefined;
    if (method === 'entries') return list.map((item, position) => [position, item]);
    if (method === 'push') return list.push(this.isCertain ? first : madeFrom([first]));
    if ((method !== 'map' && method !== 'forEach') || !(first instanceof Helper)) return undefined;

    const { calls, prints } = this.outline;
    const before = { calls: calls.length, prints: prints.length };
    const results = [...list].map((item, position) => this.follow(first, [item, position]));
    if (calls.length > before.calls + 1 && prints.length > before.prints) {
      this.outline.printsInOrder = false;
    }
    return results;
  }

  /** Reads a helper's body as if it stood where it is called. */
  private follow({ node, scope }: Helper, values: readonly Value[]): Value {
    const inner = new Scope(scope);
    for (const [position, parameter] of node.params.entries()) {
      this.bind(parameter, values[position], inner);
    }
    if (node.expression) return this.read(node.body, inner);
    const { returned: outer, mayHaveLeft } = this;
    const returned: Value[] = (this.returned = []);
    this.read(node.body, inner);
    Object.assign(this, { returned: outer, mayHaveLeft });
    return returned.length === 1 && returned[0] !== undefined ? returned[0] : madeFrom(returned);
  }

  private bind(target: Node | null | undefined, given: Value | undefined, scope: Scope): void {
    if (target?.type === 'AssignmentPattern') {
      this.bind(target.left, given ?? this.read(target.right, scope), scope);
      return;
    }
    const value = given ?? new Unknown();
    if (target?.type === 'Identifier') scope.names.set(target.name, value);
    else if (target?.type === 'RestElement') this.bind(target.argument, madeFrom([value]), scope);
    else if (target?.type === 'ArrayPattern') {
      for (const [position, part] of target.elements.entries()) {
        this.bind(part, part?.type === 'RestElement' ? value : memberOf(value, position), scope);
      }
    } else if (target?.type === 'ObjectPattern') {
      for (const part of target.properties) {
        if (part.type === 'RestElement') this.bind(part, value, scope);
        else
          this.bind(
            part.value,
            memberOf(value, this.readKey(part.key, part.computed, scope)),
            scope,
          );
      }
    }
  }

  private assign(target: Node, value: Value, replaces: boolean, scope: Scope): Value {
    if (target.type === 'MemberExpression') return this.assign(target.object, value, false, scope);
    if (target.type !== 'Identifier') {
      this.bind(target, madeFrom([value]), scope);
      return value;
    }
    const next = replaces && this.isCertain ? value : madeFrom([scope.get(target.name), value]);
    (scope.ownerOf(target.name) ?? scope).names.set(target.name, next);
    return next;
  }

  private readFields(node: Acorn.Property | Acorn.SpreadElement, scope: Scope): [string, Value][] {
    const isSpread = node.type === 'SpreadElement';
    const key = isSpread ? undefined : this.readKey(node.key, node.computed, scope);
    const value = this.read(isSpread ? node.argument : node.value, scope);
    if (isSpread && value instanceof Map) return [...value];
    return [[isPlain(key) ? String(key) : `unknown ${this.steps}`, value]];
  }

  private readKey(key: Node, isComputed: boolean, scope: Scope): Value {
    return key.type === 'Identifier' && !isComputed ? key.name : this.read(key, scope);
  }

  private readTemplate(node: Acorn.TemplateLiteral, spelling: 'raw' | 'cooked', scope: Scope) {
    const pieces = node.quasis.flatMap(({ value, tail }, position) => [
      value[spelling] ?? '',
      tail ? '' : this.read(node.expressions[position], scope),
    ]);
    return joined(pieces);
  }

  private perhaps(nodes: readonly (Node | null | undefined)[], scope: Scope): Value {
    this.conditions++;
    const values = nodes.map((node) => this.read(node, scope));
    this.conditions--;
    return madeFrom(values);
  }

  private leave(): Value {
    this.mayHaveLeft = true;
    return new Unknown();
  }
}

/** As in `text` or `Promise.all`. */
function nameOf(node: Node): string | undefined {
  if (node.type === 'Identifier') return node.name;
  if (node.type !== 'MemberExpression' || node.object.type !== 'Identifier') return undefined;
  return `${node.object.name}.${nameOf(node.property) ?? ''}`;
}

function childrenOf(node: Node): Node[] {
  const fields: unknown[] = Object.values(node);
  return fields.flat().filter((field): field is Node => isObject(field) && 'start' in field);
}
