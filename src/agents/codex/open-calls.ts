import { asNumber, asObject, asString, parseJson, type JsonObject } from '../../base/json.js';
import { shortId } from '../../events/event-id.js';
import type { Observation, Origin } from '../../events/observation.js';
import { AwaitedResults, unknownRecord } from '../gaps.js';
import { Cells, SCRIPT_TOOLS, type ScriptRun } from './code-mode/cells.js';
import { failureOf, stoppedBySandbox } from './code-mode/itemless.js';
import { stepsOf } from './code-mode/steps.js';
import { PATCH_TOOL } from './hook-protocol.js';
import { textOf } from './text.js';
import {
  observeToolCall,
  POLL_TOOL,
  readResult,
  type Result,
  type ToolCall,
} from './tool-calls.js';

interface Running {
  call: ToolCall;
  output: string;
  isScripted: boolean;
}

/** Pairs each call that the model made with its result, unless an item tells of it first. */
export class OpenCalls {
  readonly results = new AwaitedResults();
  private readonly calls = new Map<string, ToolCall>();
  private readonly cells = new Cells();
  /** Commands that outlasted their call, by the number that the model asks after them with. */
  private readonly running = new Map<string, Running>();
  /** What items have told since no call was last open. */
  private told: Observation[] = [];

  /** `commandsHaveItems` says whether Codex itself tells of the commands that scripts run. */
  constructor(private readonly commandsHaveItems: () => boolean) {}

  open(request: JsonObject, origin: Origin, cwd: string | undefined): void {
    if (this.calls.size === 0 && this.cells.isEmpty) this.told = [];
    const id = idOf(request);
    const { name = 'shell', namespace, input, action } = request;
    const whole = [namespace, name].flatMap((part) => asString(part) ?? []).join('__');
    const tool = whole.replace(/^functions__/, '');
    const given = action ?? parseJson(asString(request.arguments) ?? '') ?? { input };
    this.calls.set(id, { origin: { ...origin, id }, tool, input: asObject(given), cwd });
    this.results.expect(id, { ...origin, id }, tool);
  }

  close(response: JsonObject, at: string): Observation[] {
    this.results.receive(idOf(response));
    const call = this.calls.get(idOf(response));
    if (!call) return [];
    this.calls.delete(call.origin.id);
    const output = asObject(response.output).content ?? response.output;
    if (!SCRIPT_TOOLS.includes(call.tool)) {
      return this.finish(finishedAt(call, at), readResult(textOf(output)), false);
    }
    const run = this.cells.take(call, output);
    if (!run) return [];
    const script = finishedAt(run.script, at);
    const observed = this.observeScript({ ...run, script });
    if (run.error === undefined) return observed;
    return [...observed, failureOf({ ...script, origin: { ...call.origin, at } }, run.error)];
  }

  /** Takes note of an item, which says all that its call would. */
  settle(id: string, observed: readonly Observation[]): void {
    this.told.push(...observed);
    this.results.receive(id);
    this.calls.delete(id);
    for (const [process, { call }] of this.running) {
      if (call.origin.id === id) this.running.delete(process);
    }
  }

  /** For a turn's end: what scripts left running, which no item will tell of. */
  endTurn(): Observation[] {
    const ofCells = this.cells.abandon().flatMap((run) => this.observeScript(run, true));
    const left = [...this.running].filter(([, { isScripted }]) => isScripted);
    for (const [process] of left) this.running.delete(process);
    return [
      ...ofCells,
      ...left.flatMap(([, { call, output }]) => observeToolCall(call, { output })),
    ];
  }

  /** For when a new turn begins: the commands whose end was never seen. */
  abandon(): Observation[] {
    const scripted = this.endTurn();
    const unanswered = [...this.calls.values()].map((call) => ({ call, output: '' }));
    const left = [...unanswered, ...this.running.values()];
    this.calls.clear();
    this.running.clear();
    const direct = left.flatMap(({ call, output }) => observeToolCall(call, { output }));
    return [...scripted, ...direct.filter(({ kind }) => kind === 'command')];
  }

  private observeScript(run: ScriptRun, runsOn = false): Observation[] {
    const { script, parts, isCutShort } = run;
    if (script.tool !== 'exec') return [];
    const ran = this.told.filter((seen) => seen.kind === 'command');
    if (ran.length > 0 || this.commandsHaveItems()) {
      return run.error === undefined ? stoppedBySandbox({ ...run, isCutShort: false }, ran) : [];
    }
    const { steps, isComplete } = stepsOf(script, parts, isCutShort && !runsOn);
    // Of a script that runs on, only the first call is sure to have begun.
    const begun = runsOn ? steps.slice(0, 1) : steps;
    const toldTools = new Set(this.told.map(toolOf));
    const observed = begun
      .flatMap(({ call, result }) => this.finish(call, result, true))
      .filter((seen) => !toldTools.has(toolOf(seen)));
    const isWhole = begun.length === steps.length && (isComplete || toldTools.has(PATCH_TOOL));
    return isWhole ? observed : [...observed, unknownRecord(script.origin, 'script')];
  }

  private finish(call: ToolCall, result: Result, isScripted: boolean): Observation[] {
    const isPoll = call.tool === POLL_TOOL;
    const process = isPoll
      ? String(asString(call.input.session_id) ?? asNumber(call.input.session_id))
      : result.running;
    if (process === undefined) return observeToolCall(call, result);

    const command = isPoll ? this.running.get(process) : { call, output: '', isScripted };
    if (!command) return [];
    command.output += result.output;
    this.running.set(process, command);
    if (result.exit === undefined) return [];
    this.running.delete(process);
    const whole = { ...result, output: command.output };
    return observeToolCall(finishedAt(command.call, call.origin.at), whole);
  }
}

function toolOf(seen: Observation): string | undefined {
  return 'tool' in seen ? seen.tool : seen.kind;
}

function idOf(record: JsonObject): string {
  return shortId(asString(record.call_id) ?? asString(record.id) ?? '');
}

function finishedAt(call: ToolCall, at: string): ToolCall {
  return { ...call, origin: { ...call.origin, at } };
}
