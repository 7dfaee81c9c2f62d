import { randomBinomial, randomPoisson } from 'd3-random';
import { allocateSharedBuffer } from '../../core/executor.js';
import { createRandom, hashInt32 } from '../../core/random.js';
import { type RunOptions, reportProgress } from '../../core/run.js';
import { computeDenseRanks } from '../../kernels/dense-ranks.js';
import type { ContingencyTables, Measure } from '../../measures/measure.js';
import { computeRankKeys } from '../../measures/score.js';
import { computeLevelRanks, findTopRulesByKeys, findTopTableGroups } from '../../rules/ranking.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { buildCorrelatedGraph, buildUncorrelatedGraph, type Graph } from '../clustering/graph.js';
import type { MeasureGroup } from '../clustering/shortlist.js';
import { type Correlation, correlateScores } from '../correlation/correlation.js';
import type { CorrelationOptions } from '../options.js';
import { type DisplayedRule, toDisplayedRule } from '../ranking/displayed-rule.js';
import { cacheScores } from '../scoring/score-cache.js';
import { createLazyScores } from '../scoring/scores.js';
import { hashTable, sortByCounts, takeTables } from '../scoring/table-sampling.js';

export interface EdgeStability {
  measures: [string, string];
  rho: number;
  /** The fraction of resamples that have this edge. */
  share: number;
}

/** The bootstrap stability of a study's edges and top rules. */
export interface Resampling {
  resamples: number;
  /** Descriptions of the resampling methods for the edges and for the top rules. */
  edgesResampled: string;
  rulesResampled: string;
  /** The edges of CG+. */
  edges: EdgeStability[];
  /** The edges of CG0. */
  uncorrelatedEdges: EdgeStability[];
  /** A rule is stable in a resample if its rank is at most this. */
  top: number;
  /** For each shortlisted measure, its top rules, each with the fraction of resamples in which it is stable. */
  best: { measure: string; rules: (DisplayedRule & { share: number })[] }[];
}

type ResamplingOptions = Pick<CorrelationOptions, 'seed' | 'nonFinite'> & RunOptions & { resamples: number };

/** The results of a study whose stability is estimated. */
export interface MeasureClustering {
  correlation: Correlation;
  correlated: Graph;
  uncorrelated: Graph;
  shortlist: MeasureGroup[];
}

const TOP_RANK = 10;
/** Tables ranked below this are assumed never to reach `TOP_RANK`. */
const MAX_CANDIDATE_TABLES = 2000;
/** Jeffreys' prior, added to both outcomes of a draw, so that an empty cell can gain rows. */
const PSEUDOCOUNT = 0.5;
const STAGE = 'Resampling';

function computeEdgeStability({ edges }: Graph, resampled: Graph[]): EdgeStability[] {
  return edges.map(([a, b, rho]) => {
    const graphsWithEdge = resampled.filter((graph) => graph.edges.some(([x, y]) => x === a && y === b));
    return { measures: [a, b], rho, share: graphsWithEdge.length / resampled.length };
  });
}

/** Writes Poisson bootstrap weights to `output`: each rule is drawn once on average. */
function drawWeights(tables: ContingencyTables, salt: number, output: Float64Array): void {
  // Not a `let`: V8's Maglev can miscompile a number that both a hot loop and an inlined closure write.
  const state = new Int32Array(1);
  const poisson = randomPoisson.source(() => hashInt32(state[0]++) / 2 ** 32);
  const samplers: (() => number)[] = [];
  for (let table = 0; table < tables.size; table++) {
    const rules = tables.weight[table];
    state[0] = hashTable(tables, table, salt);
    samplers[rules] ??= poisson(rules);
    output[table] = samplers[rules]();
  }
}

async function resampleEdges(
  tables: ContingencyTables,
  study: MeasureClustering,
  measures: readonly Measure[],
  options: ResamplingOptions,
) {
  const scores = await cacheScores(createLazyScores(tables, measures, options.nonFinite === 'paper'), options);
  const random = createRandom(options.seed);
  const weight = new Float64Array(allocateSharedBuffer(8 * tables.size));
  const correlated: Graph[] = [];
  const uncorrelated: Graph[] = [];
  for (let iteration = 0; iteration < options.resamples; iteration++) {
    const onProgress = () => options.onProgress?.({ stage: STAGE, done: iteration, total: options.resamples });
    drawWeights(tables, random() * 2 ** 32, weight);
    const resampledScores = { ...scores, tables: { ...scores.tables, weight } };
    const correlation = await correlateScores(resampledScores, {
      ...options,
      method: study.correlation.method,
      onProgress,
    });
    correlated.push(buildCorrelatedGraph(correlation, study.correlated.threshold));
    uncorrelated.push(buildUncorrelatedGraph(correlation, study.uncorrelated.threshold));
  }
  return {
    edges: computeEdgeStability(study.correlated, correlated),
    uncorrelatedEdges: computeEdgeStability(study.uncorrelated, uncorrelated),
  };
}

/** Returns a smoothed multinomial bootstrap sample of each table's n transactions. */
function resampleTables(tables: ContingencyTables, random: () => number): ContingencyTables {
  const binomial = randomBinomial.source(random);
  const drawBinomial = (trials: number, count: number, total: number) =>
    binomial(trials, (count + PSEUDOCOUNT) / (total + 2 * PSEUDOCOUNT))();
  const { n } = tables;
  const na = tables.na.map((count) => drawBinomial(n, count, n));
  const nab = tables.nab.map((count, table) => drawBinomial(na[table], count, tables.na[table]));
  const nb = tables.nb.map((count, table) => {
    return nab[table] + drawBinomial(n - na[table], count - tables.nab[table], n - tables.na[table]);
  });
  return { ...tables, na, nb, nab };
}

async function resampleTopRules(rules: RuleSet, measure: Measure, options: ResamplingOptions) {
  const tables = rules.getTables();
  const keys = computeRankKeys(measure, tables);
  const best = [...findTopRulesByKeys(rules, keys, TOP_RANK)];
  const trackedTables = best.map((rule) => tables.tableByRule[rule]);
  const ranking = findTopTableGroups(tables, keys, MAX_CANDIDATE_TABLES).flat();
  const scoredTables = ranking.filter((table) => !Number.isNaN(keys[table]));
  const tableIndexes = sortByCounts(tables, new Set([...trackedTables, ...scoredTables]));
  const candidates = takeTables(tables, tableIndexes);
  const unitWeights = new Float64Array(tableIndexes.length).fill(1);
  const random = createRandom(options.seed);
  const stableCounts = best.map(() => 0);
  for (let iteration = 0; iteration < options.resamples; iteration++) {
    const denseRanks = computeDenseRanks(computeRankKeys(measure, resampleTables(candidates, random)));
    const ranks = computeLevelRanks(denseRanks, unitWeights, 'lowest');
    for (const [position, table] of trackedTables.entries())
      if (ranks[denseRanks.ranks[tableIndexes.indexOf(table)]] <= TOP_RANK) stableCounts[position]++;
    await reportProgress(options, `${STAGE} ${measure.name}`, iteration, options.resamples);
  }
  return best.map((rule, position) => ({
    ...toDisplayedRule(rules, rule),
    share: stableCounts[position] / options.resamples,
  }));
}

/**
 * Estimates the stability of `study`, whose measures are `measures`. If `rules` are only the top rules of a larger set,
 * `tables` must be those of the entire set.
 */
export async function resampleStudy(
  rules: RuleSet,
  study: MeasureClustering,
  measures: readonly Measure[],
  { resamples = 50, ...rest }: Partial<ResamplingOptions> = {},
  tables: ContingencyTables = rules.getTables(),
): Promise<Resampling> {
  const options = { ...rest, resamples };
  const best: Resampling['best'] = [];
  for (const { measure } of study.shortlist) {
    const shortlisted = measures[study.correlation.measures.indexOf(measure)];
    best.push({ measure, rules: await resampleTopRules(rules, shortlisted, options) });
  }
  return {
    resamples,
    edgesResampled: 'The rules were drawn again with replacement.',
    rulesResampled:
      "Each rule's counts were drawn again, as if from a new sample of as many transactions, and apart from the other rules'. Rules with the same counts count as one.",
    ...(await resampleEdges(tables, study, measures, options)),
    top: TOP_RANK,
    best,
  };
}
