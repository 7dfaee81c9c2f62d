// How the page spells options: as field labels, as flags, and inside errors and notes.
import { contrastSpecGroups } from '../api/contrast.js';
import { findSpecGroups } from '../api/find-rules.js';
import { fitSpecGroups } from '../api/fit.js';
import type { Task } from '../api/views/files.js';
import { inputSpecs, itemFilterSpecs, sampleSpecs, selectionSpecs, studySpecs } from '../api/views/formatting.js';
import { formatNote, type Note } from '../core/diagnostics.js';
import { RulescopeError } from '../core/errors.js';
import { quoteShellArgument, toFlag } from '../core/shell.js';

/** Options as a form holds them: the input text, or true for a checkbox. */
export type FormOptions = Record<string, string | true | undefined>;

const { measures, nonFinite, thetaAlpha } = studySpecs;
const { where, nonRedundant, alpha, correction, ...otherSelectionSpecs } = selectionSpecs;

/** The study options of the import form. τ, θ and the method are controls of the views instead. */
export const studyFieldSpecs = { measures, nonFinite, thetaAlpha, ...sampleSpecs };

/** The filters of the Rules view, the most used first. */
export const filterFieldSpecs = {
  where,
  nonRedundant,
  alpha,
  correction,
  ...otherSelectionSpecs,
  ...itemFilterSpecs,
};

const FIELD_NAMES = new Set(
  [
    inputSpecs,
    ...[findSpecGroups, fitSpecGroups, contrastSpecGroups].flatMap(Object.values),
    studyFieldSpecs,
    filterFieldSpecs,
  ].flatMap(Object.keys),
);

/** The labels of the options whose names alone would not be understood. */
const OPTION_LABELS: Record<string, string> = {
  category: 'Category columns',
  consequentIn: 'Outcome items',
  derive: 'Date parts',
  group: 'Groups',
  id: 'Id columns',
  item: 'Item columns',
  positive: 'Class',
  target: 'Target column',
  taxonomy: 'Taxonomy file',
  weight: 'Weight column',
};

/** `minSupport` → "Min support". */
export const formatOptionLabel = (name: string): string =>
  OPTION_LABELS[name] ?? name[0].toUpperCase() + toFlag(name).slice(3).replaceAll('-', ' ');

/** Returns `options` as shell-quoted flags, each preceded by a space. */
export function formatFlags(options: FormOptions): string {
  const flags = Object.entries(options).map(([name, value]) => {
    if (typeof value !== 'string') return value ? ` ${toFlag(name)}` : '';
    return ` ${toFlag(name)}${value.startsWith('-') ? '=' : ' '}${quoteShellArgument(value)}`;
  });
  return flags.join('');
}

/** Returns the command that runs `task` on the files at `paths` with `options`. */
export function formatCommandLine(task: Task, paths: readonly string[], options: FormOptions): string {
  const pathArguments = paths.map((path) => quoteShellArgument(path.replace(/^-/, './-')));
  return `rulescope ${task} ${pathArguments.join(' ')}${formatFlags(options)}`;
}

/** Renders a note. An option is named by its field label or, if the page has no field for it, by its flag. */
export function formatMessage(note: Note): string {
  return formatNote(note, (name, value) => {
    if (!FIELD_NAMES.has(name)) return formatFlags({ [name]: value?.toString() ?? true }).trimStart();
    const label = `“${formatOptionLabel(name)}”`;
    return value === undefined ? label : `${label} = ${quoteShellArgument(String(value))}`;
  });
}

/** Returns the message to display for a thrown value. */
export function formatError(error: unknown): string {
  if (error instanceof RulescopeError) return formatMessage(error);
  return error instanceof Error ? error.message : String(error);
}
