// Each tool gives a call's `input`, the `text` that the model is told, and the structured `response`.
import { searchHit, someCommand } from './commands.js';
import * as shape from './shape.js';
import { codeLines, identifier, linesUpTo, prose, someFile } from './text.js';

const CHARACTERS_PER_LINE = 45;

export function Bash(random) {
  const { command, output, fails } = someCommand(random);
  const input = { command, description: prose(random, 30) };
  const text = fails ? `Exit code 1\n${output}` : output;
  const response = fails ? `Error: ${text}` : { stdout: output, stderr: '', interrupted: false };
  return { name: 'Bash', input, text, response, isError: fails };
}

export function Read(random, filePath) {
  const lines = codeLines(random, Math.ceil(random.size(shape.TOOL_OUTPUT) / CHARACTERS_PER_LINE));
  return {
    name: 'Read',
    input: { file_path: filePath },
    text: lines.map((line, at) => `${String(at + 1).padStart(6)}→${line}`).join('\n'),
    response: { type: 'text', file: { filePath, content: lines.join('\n') } },
  };
}

export function Grep(random) {
  const content = linesUpTo(random.size(shape.TOOL_OUTPUT), () => searchHit(random));
  const input = { pattern: identifier(random), path: someFile(random), output_mode: 'content' };
  return { name: 'Grep', input, text: content, response: { mode: 'content', content } };
}

export function Edit(random, filePath) {
  const fileLines = random.size(shape.FILE_LINES);
  const context = Math.ceil(random.size(shape.CONTEXT) / 2);
  const around = codeLines(random, random.size(shape.REMOVED) + 2 * context);
  const removed = around.slice(context, -context);
  const added = codeLines(random, random.size(shape.ADDED));
  const marked = (mark, lines) => lines.map((line) => mark + line);
  const start = 1 + random.below(900);
  const hunk = {
    oldStart: start,
    oldLines: around.length,
    newStart: start,
    newLines: added.length + 2 * context,
    lines: [
      ...marked(' ', around.slice(0, context)),
      ...marked('-', removed),
      ...marked('+', added),
      ...marked(' ', around.slice(-context)),
    ],
  };
  const oldString = around.join('\n');
  const newString = around.toSpliced(context, removed.length, ...added).join('\n');
  const originalFile = codeLines(random, fileLines).join('\n');
  return {
    name: 'Edit',
    input: { file_path: filePath, old_string: oldString, new_string: newString },
    text: `The file ${filePath} has been updated successfully.`,
    response: { filePath, oldString, newString, originalFile, structuredPatch: [hunk] },
  };
}

export function Write(random, filePath) {
  const content = codeLines(random, random.size(shape.WRITTEN)).join('\n');
  return {
    name: 'Write',
    input: { file_path: filePath, content },
    text: `File created successfully at: ${filePath}`,
    response: { type: 'create', filePath, content, structuredPatch: [] },
  };
}

export function Todo(random) {
  const input = { subject: prose(random, 40), description: prose(random, 150) };
  return { name: 'TaskCreate', input, text: 'Task created', response: { task: input } };
}

export function Task(random) {
  const input = { description: prose(random, 30), prompt: prose(random, random.size(shape.REPLY)) };
  const text = prose(random, random.size(shape.TOOL_OUTPUT));
  return { name: 'Task', input, text, response: { content: [{ type: 'text', text }] } };
}
