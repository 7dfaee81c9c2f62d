import { closestMatch } from 'leven';
import { createDiagnostic } from '../core/diagnostics.js';
import { UsageError } from '../core/errors.js';
import { createArgumentError } from '../core/options.js';
import { compareText } from '../core/text.js';
import type { Measure } from './measure.js';
import { addedDependenceMeasures, addedFrequencyMeasures } from './records/added.js';
import { agreementMeasures, equilibriumMeasures } from './records/agreement.js';
import { independenceMeasures } from './records/independence.js';
import { statisticalMeasures } from './records/statistical.js';

function mergeAndSortById(...groups: Measure[][]): Measure[] {
  return groups.flat().sort((a, b) => compareText(a.id.toLowerCase(), b.id.toLowerCase()));
}

/** The 36 measures of the ARQAT paper, in its order. */
export const paperMeasures: readonly Measure[] = mergeAndSortById(
  agreementMeasures,
  equilibriumMeasures,
  independenceMeasures,
  statisticalMeasures,
);

/** The paper's measures, then those that other tools add. */
export const allMeasures: readonly Measure[] = [
  ...paperMeasures,
  ...mergeAndSortById(addedDependenceMeasures, addedFrequencyMeasures),
];

const REQUIRES_GENERAL_RULES = createDiagnostic(
  'requires-general-rules',
  'depends on more general rules, not only on the four counts. Use {@nonRedundant}',
);

/** Why each of these measures of other tools is not supported, by normalised name. */
const UNSUPPORTED_REASONS = new Map(
  Object.entries({
    casualconfidence: createDiagnostic(
      'nonstandard-formula',
      'in arules is not the published Causal Confidence. Use causalConfidence, whose values differ',
    ),
    casualsupport: createDiagnostic(
      'nonstandard-formula',
      'in arules is not the published Causal Support. Use causalSupport, whose values differ',
    ),
    improvement: REQUIRES_GENERAL_RULES,
    boost: REQUIRES_GENERAL_RULES,
    lic: REQUIRES_GENERAL_RULES,
    representativity: createDiagnostic(
      'requires-missing-counts',
      'depends on missing values, not only on the four counts. Omit it',
    ),
  }),
);

/** Lowercases `name` and removes spaces and punctuation. */
const normalizeName = (name: string): string => name.toLowerCase().replace(/[ _'’&.-]/g, '');

/** Built on the first lookup that is not an exact id. */
let measuresByKey: Map<string, Measure> | undefined;

function findBuiltInMeasure(name: string): Measure {
  const exactMatch = allMeasures.find((measure) => measure.id === name);
  if (exactMatch) return exactMatch;
  measuresByKey ??= new Map(
    allMeasures.flatMap((measure) =>
      [measure.id, measure.name, ...(measure.aliases ?? [])].map((alias) => [normalizeName(alias), measure] as const),
    ),
  );
  const key = normalizeName(name);
  const match = measuresByKey.get(key);
  if (match) return match;
  const reason = UNSUPPORTED_REASONS.get(key);
  if (reason) throw new UsageError('unsupported-measure', '{name} {reason}.', { name, reason });
  const keys = [...measuresByKey.keys()];
  const closestKey =
    closestMatch(key, keys, { maxDistance: Math.min(3, Math.floor(key.length / 2)) }) ??
    keys.find((candidate) => key.length > 2 && candidate.startsWith(key));
  const suggestion = closestKey && measuresByKey.get(closestKey);
  if (!suggestion) {
    throw new UsageError('unknown-measure', 'Unknown measure {name}. "rulescope measures" lists them all.', { name });
  }
  throw new UsageError(
    'unknown-measure',
    'Unknown measure {name}. Did you mean {suggestion}? "rulescope measures" lists them all.',
    { name, suggestion: { literal: suggestion.id } },
  );
}

/** Returns `measure`, with `name` defaulting to its id. Throws UsageError if it is malformed. */
function validateCustomMeasure(measure: Measure): Measure {
  if (typeof measure?.id !== 'string' || measure.id === '' || typeof measure.compute !== 'function') {
    throw createArgumentError('measure', 'a name, or an object with an id and a compute function', measure);
  }
  const { id, better } = measure;
  const builtIn = allMeasures.find((candidate) => candidate.id === id);
  if (builtIn && builtIn.compute !== measure.compute) {
    throw new UsageError('reserved-measure-id', '{id} is the id of a built-in measure. Choose another id.', { id });
  }
  if (![undefined, 'higher', 'lower'].includes(better)) {
    throw new UsageError(
      'invalid-measure-direction',
      '"better" of the measure {id} must be "higher" or "lower"; got {better}.',
      { id, better: String(better) },
    );
  }
  return measure.name ? measure : { ...measure, name: id };
}

/** Returns the built-in measure with the id, name or alias `ref`, in any case. A custom measure is validated. */
export function findMeasure(ref: string | Measure): Measure {
  return typeof ref === 'string' ? findBuiltInMeasure(ref) : validateCustomMeasure(ref);
}

/** The symbols that the formulas use. */
export const NOTATION = `         b    not b   total
a        e    x       na
not a    y    z       ma
total    nb   mb      n

e = nab, the examples; x, the counter-examples; d = e·z − x·y
H(p) = −p·log2(p) − (1 − p)·log2(1 − p); Ĥ(p) = H(p) if p > ½, otherwise 1`;

export function formatRewardsSentence({ rewards }: Measure): string {
  return rewards ? `It rewards rules that ${rewards}.` : '';
}

/** Returns the properties that `measure` defines, as labelled lines for the terminal, the page and the manual. */
export function listMeasureProperties(measure: Measure): [label: string, text: string][] {
  const properties = {
    Formula: measure.formula,
    Range: measure.range,
    Better: measure.better ?? 'higher',
    'Undefined when': measure.undefinedWhen,
    'Otherwise infinite when': measure.infiniteWhen,
    Subject: measure.subject,
    Nature: measure.nature,
    Monotone: measure.monotone ? 'yes' : 'no',
    Aliases: measure.aliases?.join(', '),
    Source: measure.source,
    Note: measure.remark,
  };
  return Object.entries(properties).flatMap(([label, text]) => (text ? [[label, text]] : []));
}
