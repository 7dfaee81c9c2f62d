import { formatScore } from '../../api/output.js';
import { formatCount, formatPercent, formatValue, joinWithAnd, pluralize } from '../../core/text.js';
import type { ThresholdSweep } from '../../study/clustering/graph.js';
import type { Consensus } from '../../study/ranking/consensus.js';
import type { ParetoFront } from '../../study/ranking/pareto.js';
import type { Resampling } from '../../study/sensitivity/resampling.js';
import type { Sensitivity } from '../../study/sensitivity/sensitivity.js';
import type { Study } from '../../study/study.js';
import { alignColumns, wrapText } from './layout.js';
import { createNameLookup, formatHeading, formatRuleTable, INDENT, type MeasureNameLookup } from './rule-table.js';

const MAX_PARETO_POINTS = 12;
const MAX_UNSTABLE_EDGES = 6;
const SWEEP_TAUS = [0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.99];
const SPARK_LEVELS = '▁▂▃▄▅▆▇█';
const SPARK_WIDTH = 16;

const indentLines = (lines: string[]): string[] => lines.map((line) => INDENT + line);

/** Returns at most `count` entries, evenly spaced from the first to the last. */
function sampleEvenly<Entry>(entries: readonly Entry[], count: number): readonly Entry[] {
  if (entries.length <= count) return entries;
  return Array.from({ length: count }, (_, index) => entries[Math.round((index * (entries.length - 1)) / (count - 1))]);
}

function formatConsensus({ measures, rules }: Consensus): string[][] {
  const text = `The rules with the best mean rank over ${pluralize(measures.length, 'shortlisted measure')}.`;
  return [
    [formatHeading('Consensus'), ...wrapText(text)],
    formatRuleTable(rules, ['mean rank'], ({ meanRank }) => [formatValue(meanRank)]),
  ];
}

function formatParetoFront({ measures, size, rules }: ParetoFront, getName: MeasureNameLookup): string[][] {
  const listedRules = sampleEvenly(rules, MAX_PARETO_POINTS);
  const text = `No rule dominates ${size === 1 ? 'this one' : `these ${formatCount(size)}`} on ${joinWithAnd(measures.map(getName))}.`;
  const suffix =
    listedRules.length < rules.length ? ` Here are ${listedRules.length} from along the front; --json has it all.` : '';
  return [
    [formatHeading('Pareto front'), ...wrapText(text + suffix)],
    formatRuleTable(listedRules, measures.map(getName), ({ values }) =>
      values.map((value, index) => formatScore({ id: measures[index] }, value)),
    ),
  ];
}

function formatSparkline(values: number[]): string {
  const finite = values.filter(Number.isFinite);
  const [min, max] = [Math.min(...finite), Math.max(...finite)];
  const normalizeValue = (value: number) => (max - min > 1e-9 * Math.abs(max) ? (value - min) / (max - min) : 0.5);
  const formatMark = (value: number): string =>
    Number.isFinite(value)
      ? SPARK_LEVELS[Math.round(normalizeValue(value) * (SPARK_LEVELS.length - 1))]
      : Number.isNaN(value)
        ? '?'
        : '∞';
  return sampleEvenly(values, SPARK_WIDTH).map(formatMark).join('');
}

function formatResponseCurves(
  { rule, counts, measures, counterExamples, consequent, scale }: Sensitivity['curves'],
  getName: MeasureNameLookup,
): string[][] {
  const curves = [counterExamples, consequent, scale];
  const { n, na, nb, nab } = counts;
  const rows = [
    ['', 'Counter-examples', 'Consequent count', 'All counts'],
    [
      '',
      ...curves.map(
        ({ x }, index) => `${index === 2 ? '×' : ''}${formatCount(x[0])} to ${formatCount(x[x.length - 1])}`,
      ),
    ],
    ...measures.map((id, index) => [getName(id), ...curves.map(({ values }) => formatSparkline(values[index]))]),
  ];
  const subject = `${rule ?? 'a rule'} (n ${n}, na ${na}, nb ${nb}, nab ${nab})`;
  return [
    [formatHeading('Response curves'), ...wrapText(`How each measure would score ${subject} as one count grows.`)],
    alignColumns(rows, 4),
  ];
}

function formatThresholdSweep({ steps, holds }: ThresholdSweep): string[][] {
  const formatClusterCount = (tau: number) => String(steps.find((step) => step.tau >= tau)?.clusters);
  const text = `The clusters stay the same for τ from ${formatValue(holds[0])} to ${formatValue(holds[1])}.`;
  return [
    [formatHeading('Threshold'), ...wrapText(text)],
    indentLines(
      alignColumns(
        [
          ['τ', ...SWEEP_TAUS.map(String)],
          ['clusters', ...SWEEP_TAUS.map(formatClusterCount)],
        ],
        1,
      ),
    ),
  ];
}

function formatResampling(resampling: Resampling, getName: MeasureNameLookup): string[][] {
  const { resamples, edges, best, top } = resampling;
  const unstableEdges = edges.filter(({ share }) => share < 1).sort((a, b) => a.share - b.share);
  const stableText = `${edges.length - unstableEdges.length} of ${pluralize(edges.length, 'correlated pair')} held every time`;
  const edgeRows = unstableEdges
    .slice(0, MAX_UNSTABLE_EDGES)
    .map(({ measures, share }) => [joinWithAnd(measures.map(getName)), formatPercent(share)]);
  const bestRows = best.map(({ measure, rules }) => [
    getName(measure),
    formatPercent(rules[0].share),
    formatPercent(rules.reduce((sum, { share }) => sum + share, 0) / rules.length),
  ]);
  return [
    [
      formatHeading(`Stability in ${pluralize(resamples, 'resample')}`),
      ...wrapText(
        `${resampling.edgesResampled} ${stableText}${unstableEdges.length > 0 ? '. The least stable:' : '.'}`,
      ),
    ],
    unstableEdges.length > 0 ? indentLines(alignColumns(edgeRows, 1)) : [],
    best.length > 0
      ? wrapText(`${resampling.rulesResampled} How often a measure's best rules stayed in its top ${top}:`)
      : [],
    best.length > 0 ? indentLines(alignColumns([['', 'best rule', `best ${top}`], ...bestRows], 1)) : [],
  ];
}

/** Formats the optional sections of a study: consensus, Pareto front and sensitivity. */
export function formatFindings({ measures, consensus, pareto, sensitivity, correlation }: Study): string[][] {
  const getName = createNameLookup(measures);
  const stability = sensitivity && !correlation.tooFew ? sensitivity : undefined;
  return [
    ...(consensus ? formatConsensus(consensus) : []),
    ...(pareto ? formatParetoFront(pareto, getName) : []),
    ...(sensitivity ? formatResponseCurves(sensitivity.curves, getName) : []),
    ...(stability
      ? [...formatThresholdSweep(stability.sweep), ...formatResampling(stability.resampling, getName)]
      : []),
  ];
}
