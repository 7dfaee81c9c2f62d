import { formatNote, type Note, type OptionFormatter } from '../core/diagnostics.js';
import type { RulescopeError } from '../core/errors.js';
import type { Progress } from '../core/run.js';
import { toFlag } from '../core/shell.js';
import { escapeCodeUnit, formatPercent, quote, toJson } from '../core/text.js';

const PROGRESS_DELAY_MS = 400;
/** A stage with this many steps, such as the bytes of a large file, outlasts the delay, so it is shown at once. */
const MIN_UNDELAYED_TOTAL = 1e7;
const BAR_WIDTH = 24;
const ERASE_LINE = '\r\x1b[K';

const startTime = Date.now();
let isProgressVisible = false;
let client: Client | undefined;

/** A program that runs the command and takes its notes and errors as data. */
export interface Client {
  formatOption: OptionFormatter;
  /** Converts a note to its value in a JSON summary. */
  encodeNote(note: Note): unknown;
  sendNote(note: Note): void;
  sendError(error: RulescopeError): void;
}

/** Sends all later notes and errors to `value`, and drops the other messages and the progress bar. */
export function setClient(value: Client): void {
  client = value;
}

/** Escapes the control and bidirectional characters in user data, which a terminal would otherwise interpret. */
function escapeControlCharacters(text: string): string {
  return text.replace(/(?!\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, escapeCodeUnit);
}

/** Draws a progress bar if standard error is a terminal and the job is long or large. */
export function showProgress({ stage, done, total }: Progress): void {
  if (client || !process.stderr.isTTY) return;
  if (total < MIN_UNDELAYED_TOTAL && Date.now() - startTime < PROGRESS_DELAY_MS) return;
  const fraction = total > 0 ? Math.min(1, done / total) : 0;
  const bar = '█'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
  const line = total > 0 ? `${stage} ${bar} ${formatPercent(Math.floor(100 * fraction) / 100)}` : `${stage}...`;
  process.stderr.write(ERASE_LINE + escapeControlCharacters(line).slice(0, (process.stderr.columns || 80) - 1));
  isProgressVisible = true;
}

export function clearProgress(): void {
  if (isProgressVisible) process.stderr.write(ERASE_LINE);
  isProgressVisible = false;
}

/** Spells an option as the caller gives it: `--min-count 2` on a command line. */
export const formatFlag: OptionFormatter = (name, value) => {
  if (client) return client.formatOption(name, value);
  const flag = name === 'output' ? '-o' : toFlag(name);
  if (value === undefined) return flag;
  return `${flag} ${/^[\p{L}\p{N}_%.,:=+/-]+$/u.test(String(value)) ? value : quote(String(value))}`;
};

/** Renders a note or an error with its options spelled as flags. */
export const formatWithFlags = (note: Note): string => formatNote(note, formatFlag);

/** Writes a line to standard output. */
export function printResult(text: string): void {
  clearProgress();
  process.stdout.write(`${escapeControlCharacters(text)}\n`);
}

/** Writes `result` to standard output as JSON. At any depth, `diagnostics` is rendered into `notes` with flags. */
export function printJson(result: object): void {
  printResult(
    toJson(result, (value) => {
      if (!('diagnostics' in value && Array.isArray(value.diagnostics))) return value;
      const { diagnostics, ...rest } = value;
      return { ...rest, notes: diagnostics.map(client?.encodeNote ?? formatWithFlags) };
    }),
  );
}

/** Writes a line to standard error. */
export function printMessage(text: string): void {
  if (client) return;
  clearProgress();
  process.stderr.write(`${escapeControlCharacters(text)}\n`);
}

/** Writes each note to standard error, as a line that starts with `indent`. */
export function printNotes(notes: readonly Note[], indent = ''): void {
  for (const note of notes) {
    if (client) client.sendNote(note);
    else printMessage(indent + formatWithFlags(note));
  }
}

export function printError(error: RulescopeError): void {
  if (client) client.sendError(error);
  else printMessage(`rulescope: ${formatWithFlags(error)}`);
}
