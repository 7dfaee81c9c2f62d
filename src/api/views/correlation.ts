// How the measures relate over all the rules of a studied set.
import type { RunOptions } from '../../core/run.js';
import { getFullTables, getSetMeasures, type StudiedSet } from '../../io/report/studied-set.js';
import { type Correlation, correlateMeasures } from '../../study/correlation/correlation.js';
import { createJointBinner, hasLongTail } from '../../study/distribution/joint.js';
import { resampleStudy } from '../../study/sensitivity/resampling.js';
import { clusterAtTau, clusterAtTheta } from './clusters.js';
import { dropPlaceholders, restoreRules } from './excluded-rules.js';
import { memoizeAsync } from './memoize.js';

/** With fewer rules, most fine bins would be empty. */
const MIN_RULES_FOR_FINE_BINS = 2000;
const COARSE_BIN_COUNT = 48;
const FINE_BIN_COUNT = 96;

type MethodParams = Pick<Correlation, 'method'>;

/** Returns the correlation of a set's measures by `method`, from its study where possible. */
export async function getCorrelation(
  set: StudiedSet,
  { method }: MethodParams,
  runOptions: RunOptions,
): Promise<Correlation> {
  const { study, settings } = set;
  if (method === study.correlation.method) return study.correlation;
  if (method === 'spearman' && !study.agreement.sampled && settings.nonFinite !== 'paper') return study.agreement;
  return memoizeAsync(set, method, () =>
    correlateMeasures(getFullTables(set), getSetMeasures(set), { ...settings, method, ...runOptions }),
  );
}

/** Returns a key that is equal for sets whose correlations are comparable. */
const getComparabilityKey = ({ study, settings }: StudiedSet): string =>
  `${study.correlation.measures} ${settings.nonFinite === 'paper'}`;

/** Returns the correlation of each set by `method`, over the measures and with the settings of `sets[0]`. */
export async function correlateSets(sets: readonly StudiedSet[], { method }: MethodParams, runOptions: RunOptions) {
  const [reference] = sets;
  const referenceKey = getComparabilityKey(reference);
  const options = { ...reference.settings, method, ...runOptions };
  const results: { name: string; correlation: Correlation }[] = [];
  for (const set of sets) {
    const correlation =
      getComparabilityKey(set) === referenceKey
        ? await getCorrelation(set, { method }, runOptions)
        : await memoizeAsync(set, `${method} ${referenceKey}`, () =>
            correlateMeasures(getFullTables(set), getSetMeasures(reference), options),
          );
    results.push({ name: set.name, correlation });
  }
  return results;
}

/** Returns the binned scatterplot of every pair of `measures`. `joints[i][j]` has measure i on x and measure j on y. */
export function binScatterMatrix(set: StudiedSet, { measures }: { measures: string[] }) {
  const binPair = createJointBinner(getFullTables(set), getSetMeasures(set, measures), COARSE_BIN_COUNT);
  return { measures, joints: measures.map((_, i) => measures.map((_, j) => binPair(i, j))) };
}

/** Returns the binned scatterplot of two measures. Unless `isLinear`, a long-tailed measure gets a logarithmic axis. */
export function binScatterplot(set: StudiedSet, { x, y, isLinear }: { x: string; y: string; isLinear?: boolean }) {
  const { rules: ruleCount, distributions } = set.study;
  const measures = [x, y].flatMap((id) => getSetMeasures(set, [id]));
  const binCount = ruleCount < MIN_RULES_FOR_FINE_BINS ? COARSE_BIN_COUNT : FINE_BIN_COUNT;
  return {
    ...createJointBinner(getFullTables(set), measures, binCount, isLinear ? undefined : distributions)(0, 1),
    isLongTailed: distributions.some(
      (distribution) => [x, y].includes(distribution.measure) && hasLongTail(distribution),
    ),
  };
}

/** Returns how often the edges and the top rules at `tau` and `theta` recur in `resamples` resamples. */
export function resampleSet(
  set: StudiedSet,
  params: MethodParams & { tau: number; theta: number; resamples: number },
  runOptions: RunOptions,
) {
  return memoizeAsync(set, `resampling ${JSON.stringify(params)}`, async () => {
    const correlation = await getCorrelation(set, params, runOptions);
    const { correlated, shortlist } = clusterAtTau(set, correlation, params.tau);
    const study = { correlation, shortlist, correlated, uncorrelated: clusterAtTheta(set, correlation, params.theta) };
    const options = { ...set.settings, resamples: params.resamples, ...runOptions };
    const resampling = await resampleStudy(await restoreRules(set), study, getSetMeasures(set), options, set.tables);
    const best = resampling.best.map(({ measure, rules }) => ({ measure, ...dropPlaceholders(set, rules) }));
    return { ...resampling, best };
  });
}
