// `rulescope --request`: the interface for programs, such as the Python client. Standard input holds one JSON request,
// and each line of standard error is a JSON note or error. Option names are in snake_case, in messages too.
import { json } from 'node:stream/consumers';
import { formatNote, type Note, type OptionFormatter } from '../core/diagnostics.js';
import { UsageError } from '../core/errors.js';
import { parseOptions, type SpecRecord } from '../core/options.js';
import type { RunOptions } from '../core/run.js';
import { quote } from '../core/text.js';
import type { Command, CommandStatus } from './command.js';
import { commands } from './commands/index.js';
import { executeCommand } from './execute.js';
import { setClient } from './terminal.js';

interface Request {
  command: string;
  arguments: string[];
  options: Record<string, unknown>;
}

const toSnakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

const formatOption: OptionFormatter = (name, value) =>
  value === undefined ? toSnakeCase(name) : `${toSnakeCase(name)}=${typeof value === 'number' ? value : quote(value)}`;

/** A note that was stored in a file has no code of its own. */
const encodeNote = (note: Note) => ({
  code: typeof note === 'string' ? 'stored-note' : note.code,
  message: formatNote(note, formatOption),
});

function sendEvent(type: string, note: Note): void {
  process.stderr.write(`${JSON.stringify({ type, ...encodeNote(note) })}\n`);
}

async function readRequest(): Promise<Request> {
  const request = { arguments: [], options: {}, ...Object(await json(process.stdin).catch(() => undefined)) };
  if (
    Object.hasOwn(commands, request.command) &&
    Array.isArray(request.arguments) &&
    request.arguments.every((argument: unknown) => typeof argument === 'string' && argument !== '-') &&
    request.options?.constructor === Object
  )
    return request;
  throw new UsageError(
    'invalid-request',
    'A request must be a JSON object with "command" (one of {names}), "arguments" (an array of paths) and "options" (an object).',
    { names: { literal: Object.keys(commands).join(', ') } },
  );
}

function checkArgumentCount(command: Command, request: Request): void {
  const usages = Object.keys(command.arguments);
  const minCount = usages.filter((usage) => usage.startsWith('<')).length;
  const maxCount = usages.at(-1)?.includes('...') ? Infinity : usages.length;
  const count = request.arguments.length;
  if (count >= minCount && count <= maxCount) return;
  throw new UsageError('invalid-request', 'The arguments of {command} are [{usage}]; got {count|argument}.', {
    command: { literal: request.command },
    usage: { literal: usages.join(' ') },
    count,
  });
}

/** Parses the options of `request`. A null is absent, and a single value for a list is one entry, commas included. */
function parseRequestOptions(command: Command, request: Request): Record<string, string> {
  // As on the command line, an option that is in two groups has the spec of the first.
  const specs: SpecRecord = Object.assign({}, command.hiddenOptions, ...Object.values(command.options).reverse());
  const namesByKey = new Map(Object.keys(specs).map((name) => [toSnakeCase(name), name]));
  const entries = Object.entries(request.options).flatMap(([key, value]) => {
    const name = namesByKey.get(key);
    if (name !== undefined) return value === null ? [] : [[name, specs[name].isList ? [value].flat() : value]];
    throw new UsageError('unknown-option', 'Unknown option {key}. The options of {command} are {keys}.', {
      key,
      command: { literal: request.command },
      keys: { literal: [...namesByKey.keys()].sort().join(', ') },
    });
  });
  return parseOptions(Object.fromEntries(entries), specs);
}

/** Runs the request on standard input. */
export async function runRequest(runOptions: RunOptions): Promise<CommandStatus> {
  setClient({
    formatOption,
    encodeNote,
    sendNote: (note) => sendEvent('note', note),
    sendError: (error) => sendEvent(error.name, error),
  });
  const request = await readRequest();
  const { command } = await commands[request.command].load();
  checkArgumentCount(command, request);
  return executeCommand(command, request.arguments, parseRequestOptions(command, request), runOptions);
}
