import { UsageError } from '../core/errors.js';
import { defineListOption, type OptionSpec, toNumber } from '../core/options.js';
import { allMeasures, findMeasure, paperMeasures } from './catalogue.js';
import type { Counts, Measure } from './measure.js';

/** A built-in measure's id, name or alias, or a custom measure. */
export type MeasureRef = string | Measure;

const MEASURE_SETS = new Map([
  ['paper', paperMeasures],
  ['all', allMeasures],
]);

/** Converts a name to its id, not to its record, so that parsed options stay structured-cloneable. */
const normalizeMeasureRef = (ref: MeasureRef): MeasureRef =>
  typeof ref === 'string' ? findMeasure(ref).id : findMeasure(ref);
const findMeasureSet = (ref: MeasureRef) => (typeof ref === 'string' ? MEASURE_SETS.get(ref.toLowerCase()) : undefined);

export function createMeasureOption(help: string): OptionSpec<MeasureRef> {
  return {
    help,
    placeholder: 'MEASURE',
    expects: 'a measure',
    parse: (value) => normalizeMeasureRef(value as MeasureRef),
  };
}

export function createMeasureListOption(help: string): OptionSpec<readonly MeasureRef[]> {
  const listSpec = defineListOption(help, 'IDS');
  return {
    ...listSpec,
    expects: 'a list of measures, "paper" or "all"',
    parse(value) {
      const refs = (typeof value === 'string' ? listSpec.parse(value) : [value].flat()) as MeasureRef[];
      const nonEmptyRefs = refs.filter((ref) => ref !== '');
      return nonEmptyRefs.length > 0
        ? nonEmptyRefs.map((ref) => (findMeasureSet(ref) ? ref : normalizeMeasureRef(ref)))
        : undefined;
    },
  };
}

/** Defines the four counts of a rule, as an object or as the text `n,na,nb,nab`. */
export function createCountsOption(help: string): OptionSpec<Counts> {
  return {
    help,
    placeholder: 'n,na,nb,nab',
    expects: 'four integers n,na,nb,nab, such as 100,20,40,15',
    parse(value) {
      const [n, na, nb, nab, extra] = typeof value === 'string' ? value.split(',').map(toNumber) : [];
      const counts: Counts = typeof value === 'string' ? { n, na, nb, nab } : Object(value);
      const isValid = extra === undefined && [counts.n, counts.na, counts.nb, counts.nab].every(Number.isInteger);
      return isValid ? counts : undefined;
    },
  };
}

/** Returns the measures that `refs` name, in order and without duplicates. `paper` and `all` name sets of measures. */
export function resolveMeasures(refs: MeasureRef | readonly MeasureRef[] = 'paper'): Measure[] {
  const byId = new Map<string, Measure>();
  for (const measure of [refs].flat().flatMap((ref) => findMeasureSet(ref) ?? findMeasure(ref))) {
    if ((byId.get(measure.id) ?? measure).compute !== measure.compute) {
      throw new UsageError('duplicate-measure-id', 'Two measures have the id {id}. Ids must be unique.', {
        id: measure.id,
      });
    }
    byId.set(measure.id, measure);
  }
  return [...byId.values()];
}
