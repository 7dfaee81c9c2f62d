import { formatCount, formatValue, pluralize, quote, quoteList } from './text.js';

/** Text of Rulescope's own, such as a measure id or a formatted percentage. It is never quoted or redacted. */
export interface Literal {
  literal: string;
}

/** The camelCase name of an option, which each front end spells in its own way. */
export interface OptionName {
  option: string;
}

/**
 * A number is a count or a statistic. A string, or a list of strings, is user data: it is rendered in quotes, and
 * reports redact it. A nested diagnostic is a clause of the message.
 */
export type Param = number | string | readonly string[] | Literal | OptionName | Diagnostic;

/**
 * An error or a note as plain data. Code tests `code` and `params`, never the rendered text. `template` holds:
 *
 * - `{name}`: the parameter. Of a list, the first six entries; `{name:40}` shows up to 40.
 * - `{name:raw}`: a string parameter, neither quoted nor truncated. Reports still redact it.
 * - `{name|row}`, `{name|class|classes}`: a count with its noun.
 * - `{@minCount}`, `{@shape=table}`, `{@minCount=$name}`: an option, with no value, a constant or a parameter.
 *   Options joined by `and` or `with` form one remedy.
 */
export interface Diagnostic {
  code: string;
  template: string;
  params: Readonly<Record<string, Param>>;
}

/** A string is a note that was stored in a file. Its parameters are unknown, so reports withhold all of it. */
export type Note = Diagnostic | string;

/** The notes of a public result, as data and as text. Create it with `publishNotes`. */
export interface Annotated {
  diagnostics: readonly Note[];
  /** What was chosen, inferred or excluded, a sentence each. */
  notes: string[];
}

/** Accepts only constant strings, so that user data cannot be interpolated into a template. */
export type ConstantText<Text extends string> = Record<never, never> extends Record<Text, true> ? never : Text;

/** Spells an option, with its value if one is given. */
export type OptionFormatter = (name: string, value?: string | number) => string;

export function createDiagnostic<const Template extends string>(
  code: string,
  template: ConstantText<Template>,
  params: Diagnostic['params'] = {},
): Diagnostic {
  return { code, template, params };
}

const formatLibraryOption: OptionFormatter = (name, value) =>
  value === undefined ? name : `${name}: ${typeof value === 'number' ? value : quote(value)}`;

const PLACEHOLDER = /\{@(\w+)(?:=([^{}]*))?\}|\{(\w+)(?::(\d+|raw)|\|([^{}|]+)(?:\|([^{}|]+))?)?\}/g;

function formatParam(param: Param, formatOption: OptionFormatter, maxEntries?: number): string {
  if (typeof param === 'number') return Number.isInteger(param) ? formatCount(param) : formatValue(param);
  if (typeof param === 'string') return quote(param);
  if ('literal' in param) return param.literal;
  if ('option' in param) return formatOption(param.option);
  return 'template' in param ? formatNote(param, formatOption) : quoteList(param, maxEntries);
}

/** Renders a note or an error message. By default, options are spelled as the library takes them. */
export function formatNote(note: Note, formatOption: OptionFormatter = formatLibraryOption): string {
  if (typeof note === 'string') return note;
  const { template, params } = note;
  return template.replace(PLACEHOLDER, (placeholder, option, constant, name, maxEntries, singularNoun, pluralNoun) => {
    if (option !== undefined) {
      const value: Param | undefined = constant?.startsWith('$') ? params[constant.slice(1)] : constant;
      if (typeof value === 'object') return formatOption(option, 'literal' in value ? value.literal : String(value));
      return formatOption(option, /^\d+(\.\d+)?$/.test(constant) ? Number(constant) : value);
    }
    if (!Object.hasOwn(params, name)) return placeholder;
    if (maxEntries === 'raw') return String(params[name]);
    if (singularNoun !== undefined) return pluralize(params[name] as number, singularNoun, pluralNoun);
    return formatParam(params[name], formatOption, maxEntries && Number(maxEntries));
  });
}

/** An option that a diagnostic names, with the value that it suggests, if any. */
export interface NamedOption {
  name: string;
  value?: string | readonly string[];
}

/** Returns the options that `diagnostic` and its clauses name, in order. Those that form one remedy are in one group. */
export function listNamedOptions({ template, params }: Diagnostic): NamedOption[][] {
  const groups: NamedOption[][] = [];
  let optionEnd: number | undefined;
  for (const { 0: placeholder, 1: name, 2: constant, 3: paramName, index } of template.matchAll(PLACEHOLDER)) {
    if (name === undefined) {
      const param = Object(params[paramName]);
      if ('option' in param) groups.push([{ name: param.option }]);
      else if ('template' in param) groups.push(...listNamedOptions(param));
      continue;
    }
    const param = constant?.startsWith('$') ? params[constant.slice(1)] : constant;
    const value = Array.isArray(param) || param === undefined ? param : String(Object(param).literal ?? param);
    if (optionEnd === undefined || !/^ (?:and|with) $/.test(template.slice(optionEnd, index))) groups.push([]);
    groups.at(-1)?.push({ name, value });
    optionEnd = index + placeholder.length;
  }
  return groups;
}

/** Returns the `diagnostics` and `notes` members of a public result. */
export function publishNotes(diagnostics: readonly Note[]): Annotated {
  return { diagnostics, notes: diagnostics.map((note) => formatNote(note)) };
}

const REDACTED = '…';

/** Replaces every string parameter, at any depth, for which `isPublic` is false. */
export function redactDiagnostic(diagnostic: Diagnostic, isPublic: (text: string) => boolean): Diagnostic {
  const redact = (param: Param): Param => {
    if (typeof param === 'string') return isPublic(param) ? param : REDACTED;
    if (typeof param === 'number' || 'literal' in param || 'option' in param) return param;
    return 'template' in param ? redactDiagnostic(param, isPublic) : (param.map(redact) as string[]);
  };
  const params = Object.entries(diagnostic.params).map(([name, param]) => [name, redact(param)]);
  return { ...diagnostic, params: Object.fromEntries(params) };
}
