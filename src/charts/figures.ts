// The charts of a study and of a comparison, as the command writes them to files.

import { type RunOptions, reportProgress } from '../core/run.js';
import type { Dataset } from '../data/dataset.js';
import { INDEX_EXTRA, indexRules } from '../io/report/studied-set.js';
import { type ContingencyTables, createCells, type Measure } from '../measures/measure.js';
import type { RuleSet } from '../rules/rule-set.js';
import type { Comparison } from '../study/clustering/comparison.js';
import { sweepThreshold } from '../study/clustering/graph.js';
import { createJointBinner } from '../study/distribution/joint.js';
import { computeBestUnion } from '../study/ranking/best-union.js';
import { computeConsensus } from '../study/ranking/consensus.js';
import type { DisplayedRule } from '../study/ranking/displayed-rule.js';
import { computeResponseCurves } from '../study/sensitivity/response-curves.js';
import type { Study } from '../study/study.js';
import type { Summary } from '../summary/recommendations.js';
import { drawComparisonChart } from './comparison.js';
import { drawCorrelationMatrix } from './correlation-matrix.js';
import { drawGraphChart } from './graph.js';
import { drawHistogram, formatNonFiniteNote } from './histogram.js';
import { drawItemGraph, toItemGraphRule } from './item-graph.js';
import { drawParallelChart } from './parallel-coordinates.js';
import { drawParetoChart } from './pareto.js';
import type { Chart, MeasureLabel } from './primitives/svg.js';
import { drawResponseChart } from './response-curves.js';
import {
  COLUMN,
  type Figure,
  generateBoundFigures,
  generateRuleSetFigures,
  generateSummaryFigures,
  LANDSCAPE,
  redactRules,
  TEXT,
} from './result-figures.js';
import { drawScatterMatrix } from './scatter.js';
import { drawEdgeStability, drawRuleStability } from './stability.js';
import { drawSweepChart } from './threshold-sweep.js';

export interface StudiedRules {
  rules: RuleSet;
  /** The result of `analyze` also brings its summary. */
  study: Study & Partial<Summary>;
  /** The data of interval rules. Charts show only the coarse histograms that a report would store. */
  data?: Dataset;
  /** If `rules` are a subset, the contingency tables of the entire set. */
  tables?: ContingencyTables;
}

const GRAPH_KINDS = ['correlated', 'uncorrelated'] as const;
const CONSENSUS_RULE_COUNT = 20;
const NUMBERED_RULE_COUNT = 10;

function* generateStatisticsFigures(study: Study): Generator<Figure> {
  const { measures, correlation, correlated, uncorrelated } = study;
  for (const [position, distribution] of study.distributions.entries()) {
    const options = { ...COLUMN, note: formatNonFiniteNote(distribution) };
    yield [
      `histogram ${distribution.measure}`,
      drawHistogram(measures[position].name, distribution.histogram, options),
    ];
  }
  if (correlation.tooFew || measures.length < 2) return;
  yield [
    'correlation matrix',
    drawCorrelationMatrix(measures, correlation, { ...LANDSCAPE, correlated, uncorrelated }),
  ];
  for (const kind of GRAPH_KINDS) {
    yield [`${kind} graph`, drawGraphChart(measures, study[kind], { ...TEXT, kind, constant: correlation.constant })];
  }
  const tau = correlated.threshold;
  yield ['clusters against tau', drawSweepChart(sweepThreshold(correlation, tau), { ...COLUMN, tau })];
}

function createScatterFigure(
  { rules, study, tables = rules.getTables() }: StudiedRules,
  measures: readonly Measure[],
): Figure {
  const measureIndexes = measures.map(({ id }) => study.correlation.measures.indexOf(id));
  const panels = {
    getJoint: createJointBinner(tables, measures),
    getHistogram: (i: number) => study.distributions[measureIndexes[i]].histogram,
    getRho: (i: number, j: number) => study.correlation.matrix[measureIndexes[i]][measureIndexes[j]],
  };
  return ['scatter matrix', drawScatterMatrix(measures, panels, TEXT)];
}

function createParallelFigure(name: string, rules: RuleSet, axes: readonly Measure[]): Figure {
  const union = computeBestUnion(rules, axes);
  const lines = Array.from(union.rules, (rule, position) => ({
    rule,
    label: rules.text(rule),
    values: union.ranks[position],
  }));
  const size = axes.length > 8 ? LANDSCAPE : TEXT;
  return [`best rules ${name}`, drawParallelChart({ axes, lines, scale: 'rank' }, size)];
}

/** Draws `rules` over the joint distribution of all rules, on the first two of the measures. */
function drawTradeOffChart(
  studied: StudiedRules,
  [x, y]: Measure[],
  rules: readonly DisplayedRule[],
  isRanked: boolean,
): Chart {
  const points = rules.map(({ index, text, n, na, nb, nab }, position) => {
    const cells = createCells(n, na, nb, nab);
    return {
      rule: index,
      label: text,
      x: x.compute(cells),
      y: y.compute(cells),
      consensus: isRanked ? position + 1 : undefined,
    };
  });
  const { study, tables = studied.rules.getTables() } = studied;
  const bins = createJointBinner(tables, [x, y], undefined, study.distributions)(0, 1);
  return drawParetoChart(x, y, points, { ...COLUMN, bins });
}

function* generateResamplingFigures({ measures, sensitivity }: Study): Generator<Figure> {
  if (!sensitivity) return;
  const { resampling } = sensitivity;
  for (const kind of GRAPH_KINDS)
    yield [`stability ${kind} edges`, drawEdgeStability(measures, resampling, { ...TEXT, kind })];
  for (const measure of measures.filter(({ id }) => resampling.best.some((best) => best.measure === id))) {
    yield [`stability rules ${measure.id}`, drawRuleStability(measure, resampling, TEXT)];
  }
}

/** Redacts the rules and every list of them in the study, as reports do: labels and tooltips would disclose them. */
function redactStudiedRules(studied: StudiedRules): StudiedRules {
  const { rules, study, data } = studied;
  const shareableRules = redactRules(indexRules(rules), data);
  const { pareto, sensitivity } = study;
  const redactEntries = <Entry extends DisplayedRule>(entries: Entry[]) =>
    entries.flatMap((entry) => {
      const position = shareableRules.extras[INDEX_EXTRA].indexOf(entry.index);
      return position < 0 ? [] : { ...entry, ...shareableRules.rule(position) };
    });
  const resampling = sensitivity && {
    ...sensitivity.resampling,
    best: sensitivity.resampling.best.map((entry) => ({ ...entry, rules: redactEntries(entry.rules) })),
  };
  return {
    ...studied,
    rules: shareableRules,
    tables: studied.tables ?? rules.getTables(),
    study: {
      ...study,
      pareto: pareto && { ...pareto, rules: redactEntries(pareto.rules) },
      sensitivity: sensitivity && resampling && { ...sensitivity, resampling },
    },
  };
}

/** Yields every non-empty chart of a study. `getMeasure` resolves a measure id. */
export async function* generateStudyFigures(
  input: StudiedRules,
  getMeasure: (id: string) => Measure,
  runOptions: RunOptions,
): AsyncGenerator<Figure> {
  yield* generateSummaryFigures(input.study, input.data);
  if (input.rules.size === 0) return;
  yield* generateStatisticsFigures(input.study);
  const studied = redactStudiedRules(input);
  const { rules, study } = studied;
  if (rules.size === 0) return;
  const shortlisted = study.shortlist.map(({ measure }) => getMeasure(measure));
  const mainMeasures =
    shortlisted.length > 0 ? shortlisted : study.measures.slice(0, 4).map(({ id }) => getMeasure(id));
  if (mainMeasures.length > 1) {
    yield createScatterFigure(studied, mainMeasures.slice(0, 4));
    yield createParallelFigure('shortlist', rules, mainMeasures);
  }
  const { clusters, representatives } = study.correlated;
  for (const [position, members] of clusters.entries()) {
    await reportProgress(runOptions, 'Drawing charts', position, clusters.length);
    if (members.length > 1)
      yield createParallelFigure(`cluster ${representatives[position]}`, rules, members.map(getMeasure));
  }
  const best = (await computeConsensus(rules, mainMeasures, CONSENSUS_RULE_COUNT, runOptions)).rules;
  yield ['items', drawItemGraph(best.map(toItemGraphRule), TEXT)];
  const { pareto } = study;
  if (mainMeasures.length > 1)
    yield ['consensus', drawTradeOffChart(studied, mainMeasures, best.slice(0, NUMBERED_RULE_COUNT), true)];
  if (pareto && pareto.measures.length > 1) {
    yield ['pareto', drawTradeOffChart(studied, pareto.measures.map(getMeasure), pareto.rules, false)];
  }
  const curves = study.sensitivity?.curves ?? computeResponseCurves(best[0], mainMeasures);
  for (const varied of ['counterExamples', 'consequent', 'scale'] as const) {
    yield [`response ${varied}`, drawResponseChart(study.measures, curves, { ...TEXT, varied })];
  }
  yield* generateResamplingFigures(study);
  yield* generateRuleSetFigures(rules);
  const first = best.find(({ antecedent }) => antecedent.length > 0);
  if (first) yield* generateBoundFigures('rule', first, rules, studied.data);
}

export function* generateComparisonFigures(
  measures: readonly MeasureLabel[],
  comparison: Comparison,
): Generator<Figure> {
  for (const kind of GRAPH_KINDS) {
    yield [`${kind} graphs`, drawComparisonChart(measures, comparison, { ...LANDSCAPE, kind })];
    yield [`stable ${kind} graph`, drawGraphChart(measures, comparison[kind], { ...TEXT, kind })];
  }
}
