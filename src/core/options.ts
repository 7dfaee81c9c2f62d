import type { Param } from './diagnostics.js';
import { UsageError } from './errors.js';
import { type Fraction, parseFraction } from './fraction.js';

/** The inputs and results to which only some options apply. Each text completes "option does not apply to ...". */
const CONTEXTS = {
  dataFile: 'data, only to rule files',
  ruleFile: 'a rule file',
  textFile: 'a file that is not a workbook',
  arff: 'ARFF',
  json: 'JSON',
  pmml: 'PMML',
  parquet: 'Parquet',
  arrow: 'Arrow',
  workbook: 'a workbook',
  namedColumns: 'data whose format names its columns',
  itemLists: 'lists of items',
  baskets: 'baskets',
  basketRows: 'baskets, whose column of ids can be ignored instead',
  basketsWithoutColumns: 'baskets that are not in long form',
  longForm: 'long form',
  longFormWithoutQuantity: 'long form without a quantity column',
  oneHot: 'one-hot data',
  table: 'a table',
  categoricalTable: 'a table without numeric columns',
  itemsets: 'itemsets',
  associationRules: 'association rules; it needs a target and numeric columns',
  intervalRules: 'interval rules',
  exactListing: 'an exact listing, which thresholds and selection options ask for',
  numericTarget: 'a numeric target',
  minedRules: 'rules that are already mined',
  explanation: 'explain(), which takes the rule as its second argument',
  classPrediction: 'class prediction',
  itemPrediction: 'item suggestions for baskets',
  tableModel: 'a model of a class or a number',
  itemModel: 'a model of the next item',
  inlineBasket: 'a basket given on the command line',
  nonSqlOutput: 'output other than SQL',
  nonReportOutput: 'output other than an .html report',
  spark: 'Spark jobs',
  sparkTable: 'a Spark table',
};

export type OptionContext = keyof typeof CONTEXTS;

/** The type, help and constraints of one option, shared by the library, the command and the page. */
export interface OptionSpec<Value, Options = never> {
  help: string;
  /** The name of the value in the command's help. Boolean options have none. */
  placeholder?: string;
  choices?: readonly string[];
  /** Repeated on a command line, its values are concatenated. */
  isList?: boolean;
  /** Completes "option must be ...". */
  expects: string;
  /** Parses a library value or command-line text. Returns undefined if it is invalid. Must be idempotent. */
  parse(value: unknown): Value | undefined;
  /** An option that must be set whenever this one is. */
  requires?: string;
  /** Options that must not be set together with this one. */
  conflictsWith?: readonly string[];
  /** The contexts in which `checkApplicability` rejects this option. */
  notFor?: readonly OptionContext[];
  /** Throws UsageError if this option's value conflicts with another's. Called only if this option is set. */
  check?(options: Options): void;
}

/** A spec for every key of `Options`. */
export type OptionSpecs<Options> = {
  [Name in keyof Options]-?: OptionSpec<Exclude<Options[Name], undefined>, Options>;
};

/** Specs by option name, for code that handles any options. */
export type SpecRecord = Readonly<Record<string, OptionSpec<unknown>>>;

/** Specs under the headings of a help page or a form. */
export type SpecGroups = Readonly<Record<string, SpecRecord>>;

type OptionValues = Record<string, unknown>;

function defineControl(expects: string, isValid: (value: OptionValues) => boolean): OptionSpec<unknown> {
  return { help: '', expects, parse: (value) => (isValid(Object(value)) ? value : undefined) };
}

/** The run options that every function accepts and that have no command-line form. */
export const controlSpecs = {
  signal: defineControl('an AbortSignal', (value) => typeof value.throwIfAborted === 'function'),
  onProgress: defineControl('a function', (value) => typeof value === 'function'),
  executor: defineControl('an Executor', (value) => typeof value.runAssignment === 'function'),
};

/** Describes an invalid argument or option value, for the "got ..." of an error. */
function describeValue(value: unknown): Param {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return { literal: value.length === 0 ? 'an empty array' : 'an array' };
  if (typeof value === 'function') return { literal: 'a function' };
  return { literal: typeof value === 'object' && value !== null ? 'an object' : String(value) };
}

/** Creates the error for an argument, `name`, whose `value` is not what the function `expects`. */
export function createArgumentError(name: string, expects: string, value: unknown): UsageError {
  return new UsageError('invalid-argument', '{name} must be {expects}; got {value}.', {
    name: { literal: name },
    expects: { literal: expects },
    value: describeValue(value),
  });
}

/** Returns the defined options that `specs` has a key for. */
export function pickOptions<Options extends object, Specs extends SpecRecord>(options: Options, specs: Specs) {
  const entries = Object.entries(options).filter(([name, value]) => value !== undefined && Object.hasOwn(specs, name));
  return Object.fromEntries(entries) as Pick<Options, keyof Options & keyof Specs>;
}

/** Returns a copy of `options` in which those that have a spec are parsed. Throws UsageError on an invalid value. */
export function parseOptions<Options extends object>(options: Options, specs: SpecRecord): Options {
  const parsed = { ...options } as OptionValues;
  for (const [name, value] of Object.entries(pickOptions(parsed, specs))) {
    parsed[name] = specs[name].parse(value);
    if (parsed[name] !== undefined) continue;
    throw new UsageError('invalid-option', '{option} must be {expects}; got {value}.', {
      option: { option: name },
      expects: { literal: specs[name].expects },
      value: describeValue(value),
    });
  }
  return parsed as Options;
}

/** Throws UsageError if parsed `options` violate a `requires`, `conflictsWith` or `check` constraint of `specs`. */
export function checkConstraints(options: object, specs: SpecRecord): void {
  const isSet = (name: string) => ((options as OptionValues)[name] ?? false) !== false;
  for (const [name, { requires, conflictsWith, check }] of Object.entries(specs)) {
    if (!isSet(name)) continue;
    const option = { option: name };
    if (requires !== undefined && !isSet(requires)) {
      const params = { option, required: { option: requires } };
      throw new UsageError('missing-required-option', '{option} does not apply without {required}.', params);
    }
    const conflicting = conflictsWith?.find(isSet);
    if (conflicting !== undefined) {
      const params = { option, other: { option: conflicting } };
      throw new UsageError('conflicting-options', '{option} does not apply with {other}. Give one of them.', params);
    }
    check?.(options as never);
  }
}

/** Validates the `options` argument of a public function: its type, names, values and constraints. Returns it parsed. */
export function validateOptions<Options extends object>(options: Options, specs: SpecRecord): Options {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw createArgumentError('options', 'an object', options);
  }
  const knownSpecs = { ...specs, ...controlSpecs };
  const [unknownName] =
    Object.entries(options).find(([name, value]) => value !== undefined && !Object.hasOwn(knownSpecs, name)) ?? [];
  if (unknownName !== undefined) {
    throw new UsageError('unknown-option', 'Unknown option {name}. The options are {names}.', {
      name: unknownName,
      names: { literal: [...Object.keys(specs), 'signal', 'onProgress'].join(', ') },
    });
  }
  const parsed = parseOptions(options, knownSpecs);
  checkConstraints(parsed, specs);
  return parsed;
}

function throwIfInapplicable(name: string | undefined, context: OptionContext): void {
  if (name === undefined) return;
  throw new UsageError('inapplicable-option', '{option} does not apply to {context}. Remove it.', {
    option: { option: name },
    context: { literal: CONTEXTS[context] },
  });
}

/** Throws UsageError if an option is defined whose spec lists `context` in `notFor`. */
export function checkApplicability(options: object, specs: SpecRecord, context: OptionContext): void {
  throwIfInapplicable(
    Object.keys(pickOptions(Object(options), specs)).find((name) => specs[name].notFor?.includes(context)),
    context,
  );
}

/** Throws UsageError if an option of `specs` is defined that is not among the `supportedSpecs` of `context`. */
export function checkSupport(
  options: object,
  specs: SpecRecord,
  supportedSpecs: SpecRecord,
  context: OptionContext,
): void {
  throwIfInapplicable(
    Object.keys(pickOptions(Object(options), specs)).find((name) => !Object.hasOwn(supportedSpecs, name)),
    context,
  );
}

const isScalar = (value: unknown): boolean => ['string', 'number', 'boolean'].includes(typeof value);

/** Converts a number or numeric text to a number, and anything else to NaN. */
export const toNumber = (value: unknown): number =>
  typeof value === 'number' ? value : typeof value === 'string' && value.trim() !== '' ? Number(value) : Number.NaN;

export function defineIntegerOption(help: string, min = 1, max = Infinity): OptionSpec<number> {
  const spec = defineNumberOption(help, min, max, 'N');
  return {
    ...spec,
    expects: spec.expects.replace('a number', 'an integer'),
    parse: (value) => (Number.isSafeInteger(toNumber(value)) ? spec.parse(value) : undefined),
  };
}

export function defineIntegerOrAllOption(help: string, min = 1): OptionSpec<number | 'all'> {
  const { expects, parse } = defineIntegerOption(help, min);
  return {
    help,
    placeholder: 'N|all',
    expects: `${expects}, or "all"`,
    parse: (value) => (value === 'all' || value === Infinity ? 'all' : parse(value)),
  };
}

export function defineNumberOption(help: string, min: number, max: number, placeholder = 'X'): OptionSpec<number> {
  return {
    help,
    placeholder,
    expects: max === Infinity ? `a number of at least ${min}` : `a number from ${min} to ${max}`,
    parse: (value) => (toNumber(value) >= min && toNumber(value) <= max ? toNumber(value) : undefined),
  };
}

export function defineFractionOption(help: string): OptionSpec<Fraction> {
  return {
    help,
    placeholder: 'FRACTION',
    expects: 'a fraction from 0 to 1, such as 0.12 or 12%',
    parse(value) {
      if (typeof value !== 'number' && typeof value !== 'string') return undefined;
      const rational = parseFraction(value);
      return rational && rational.numerator <= rational.denominator ? value : undefined;
    },
  };
}

export function defineStringOption(help: string, placeholder: string): OptionSpec<string> {
  return { help, placeholder, expects: 'a string', parse: (value) => (isScalar(value) ? String(value) : undefined) };
}

/** Defines an array of strings. A single string is split at commas, and `\,` escapes a comma. */
export function defineListOption(help: string, placeholder: string): OptionSpec<readonly string[]> {
  return {
    help,
    placeholder,
    isList: true,
    expects: 'a comma-separated list or an array of strings',
    parse(value) {
      if (typeof value === 'string') return value.split(/(?<!\\),/).map((entry) => entry.replaceAll('\\,', ',').trim());
      return Array.isArray(value) && value.every(isScalar) ? value.map(String) : undefined;
    },
  };
}

export function defineChoiceOption<const Choice extends string>(
  help: string,
  choices: readonly Choice[],
): OptionSpec<Choice> {
  return {
    help,
    placeholder: choices.join('|'),
    choices,
    expects: `one of ${choices.join(', ')}`,
    parse: (value) => choices.find((choice) => typeof value === 'string' && choice === value.toLowerCase()),
  };
}

export function defineBooleanOption(help: string): OptionSpec<boolean> {
  return { help, expects: 'true or false', parse: (value) => (typeof value === 'boolean' ? value : undefined) };
}
