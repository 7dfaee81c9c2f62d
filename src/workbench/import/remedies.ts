// Derives the remedies of a refusal from its code and the options that its template names.
import { formatList, parseList } from '../../api/views/option-syntax.js';
import { type Diagnostic, listNamedOptions, type NamedOption } from '../../core/diagnostics.js';
import type { SpecRecord } from '../../core/options.js';
import { type FormOptions, formatOptionLabel } from '../option-text.js';

/** Either sets or clears options, or names the option whose field the user must fill. */
export type Remedy = { label: string } & ({ changes: FormOptions } | { field: string });

/** The codes of the errors that no other value of a set option can correct. */
const REMOVAL_CODES = new Set([
  'inapplicable-option',
  'conflicting-options',
  'conflicting-groups',
  'missing-required-option',
  'target-requires-table',
  'no-source-columns',
]);
const MAX_CHOICE_BUTTONS = 3;

/** Returns the form value that `named` suggests. A list keeps the entries that it has in `options`. */
function resolveValue({ name, value }: NamedOption, specs: SpecRecord, options: FormOptions): FormOptions[string] {
  if (!specs[name].placeholder) return true;
  if (value === undefined || value === '') return value;
  if (!specs[name].isList) return String(value);
  const entries = typeof value === 'object' ? value : parseList(String(value));
  return formatList([...new Set([...entries, ...parseList(options[name])])]);
}

function createSetRemedy(changes: FormOptions): Remedy {
  const settings = Object.entries(changes).map(([name, value]) =>
    value === true ? formatOptionLabel(name) : `${formatOptionLabel(name)} to ${value || 'none'}`,
  );
  return { label: `Set ${settings.join(' and ')}`, changes };
}

/** Returns the remedies for the option `name`, for which the error suggests no single value. */
function listOpenRemedies(
  name: string,
  { code, params }: Diagnostic,
  specs: SpecRecord,
  options: FormOptions,
): Remedy[] {
  const label = formatOptionLabel(name);
  const removal = { label: `Clear ${label}`, changes: { [name]: undefined } };
  const isSet = options[name] !== undefined;
  if (isSet && REMOVAL_CODES.has(code)) return [removal];
  const candidates = code === 'ambiguous-long-form-column' ? (params.columns as string[]) : [];
  const { choices = candidates.map((column) => (specs[name].isList ? formatList([column]) : column)) } = specs[name];
  if (choices.length > 0 && choices.length <= MAX_CHOICE_BUTTONS)
    return choices.filter((choice) => choice !== options[name]).map((choice) => createSetRemedy({ [name]: choice }));
  return isSet ? [{ label: `Change ${label}`, field: name }, removal] : [{ label: `Choose ${label}`, field: name }];
}

/** Returns the remedies of `error` among the options of `specs`, whose current values are `options`. */
export function listRemedies(error: Diagnostic, specs: SpecRecord, options: FormOptions): Remedy[] {
  const remedies = listNamedOptions(error)
    .filter((group) => group.every(({ name }) => Object.hasOwn(specs, name)))
    .flatMap((group) => {
      const entries = group.map((named) => [named.name, resolveValue(named, specs, options)] as const);
      const listOpen = ([name]: (typeof entries)[number]) => listOpenRemedies(name, error, specs, options);
      const changesAny = entries.some(([name, value]) => value !== options[name]);
      const isComplete = entries.every(([, value]) => value !== undefined);
      return isComplete && changesAny ? createSetRemedy(Object.fromEntries(entries)) : entries.flatMap(listOpen);
    });
  return [...new Map(remedies.map((remedy) => [remedy.label, remedy])).values()];
}
