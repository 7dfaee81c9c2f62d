// Subsets of a studied set, studied with its settings so that they can be compared with it.
import { UsageError } from '../../core/errors.js';
import { createRandom } from '../../core/random.js';
import type { RunOptions } from '../../core/run.js';
import { formatCount } from '../../core/text.js';
import {
  createStudiedSet,
  createUnavailableError,
  getSetMeasures,
  INDEX_EXTRA,
  isPartial,
  type StudiedSet,
} from '../../io/report/studied-set.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { takeTopRuleSample } from '../../study/ranking/best-union.js';
import { type Filters, selectSetRules } from './selection.js';

export type SubsetParams =
  /** The union of every measure's top `size` rules, or `size` rules sampled without replacement. */
  | { kind: 'best' | 'random'; size: number }
  /** The rules that pass `filters`. */
  | { kind: 'filtered'; name: string; filters: Filters };

/** Returns the requested rules of `set`, with a name. Each random sample gets the next unused draw number. */
async function selectSubset(
  set: StudiedSet,
  params: SubsetParams,
  usedNames: ReadonlySet<string>,
  runOptions: RunOptions,
): Promise<{ name: string; rules: RuleSet }> {
  const { rules } = set;
  if (params.kind === 'filtered') {
    const selected = await selectSetRules(set, params.filters, runOptions);
    return { name: params.name, rules: rules.take(selected.extras[INDEX_EXTRA]) };
  }
  if (params.kind === 'best') {
    const name = `Best ${formatCount(params.size)} by each measure`;
    const options = { nonFinite: set.settings.nonFinite, ...runOptions };
    return { name, rules: await takeTopRuleSample(rules, getSetMeasures(set), params.size, options) };
  }
  const namePrefix = `Random ${formatCount(params.size)}, draw `;
  let draw = 1;
  while (usedNames.has(namePrefix + draw)) draw++;
  const random = createRandom((set.settings.seed ?? 0) + draw);
  let remainingCount = params.size;
  return {
    name: namePrefix + draw,
    rules: rules.filter((index) => random() * (rules.size - index) < remainingCount && remainingCount-- > 0),
  };
}

/** Studies a subset of `sets[0]`. Throws UsageError if it is empty, is the full set, or is already in `sets`. */
export async function studySubset(
  sets: readonly StudiedSet[],
  params: SubsetParams,
  runOptions: RunOptions,
): Promise<StudiedSet> {
  const [set] = sets;
  if (isPartial(set)) throw createUnavailableError(set, 'take a sample of all the rules');
  const usedNames = new Set(sets.map(({ name }) => name));
  const { name, rules } = await selectSubset(set, params, usedNames, runOptions);
  if (usedNames.has(name)) {
    throw new UsageError('duplicate-subset', 'The comparison already contains {name}.', { name });
  }
  if (rules.size === 0 || rules.size === set.rules.size) {
    throw new UsageError(
      'trivial-subset',
      'A subset must contain some but not all of the {total|rule}; {name} contains {size}.',
      { name, size: rules.size, total: set.rules.size },
    );
  }
  const options = { ...set.settings, measures: getSetMeasures(set), method: set.study.correlation.method };
  // A report needs the data to mask the rare labels of the subset.
  return createStudiedSet({ name, rules, data: set.data }, { ...options, ...runOptions });
}
