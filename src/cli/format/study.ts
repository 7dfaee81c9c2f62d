import { METHOD_NAMES } from '../../api/analyze.js';
import { formatScore } from '../../api/output.js';
import { formatCount, formatPercent, formatValue, joinWithAnd, pluralize } from '../../core/text.js';
import type { Graph } from '../../study/clustering/graph.js';
import type { Study } from '../../study/study.js';
import type { Recommendations } from '../../summary/recommendations.js';
import { formatWithFlags } from '../terminal.js';
import { formatFindings } from './findings.js';
import { formatDefinitions, joinParagraphs, wrapText } from './layout.js';
import { createNameLookup, formatHeading, formatRuleTable, INDENT } from './rule-table.js';
import { formatSummary, formatValidation } from './summary.js';

const MAX_LISTED_NAMES = 5;
const COUNTS_LEGEND =
  'For a rule A → B, the tables give the number of rows with A, the confidence (the percentage of those that have B) and the base rate of B over all rows.';
const HELD_OUT_LEGEND =
  '"Held out" gives the same on rows that the search did not see, which is the unbiased estimate.';
const TIED_LEGEND = '"Tied" rules have the same counts.';

function abbreviateNames(names: string[]): string {
  const isLong = names.length > MAX_LISTED_NAMES + 1;
  return joinWithAnd(isLong ? [...names.slice(0, MAX_LISTED_NAMES), `${names.length - MAX_LISTED_NAMES} more`] : names);
}

function describeResult({ shortlist, rules, measures, agreement }: Study): string {
  const theseRules = rules === 1 ? 'the listed rule' : `the ${formatCount(rules)} listed rules`;
  if (rules === 0) return 'There are no rules to study.';
  if (shortlist.length === 1)
    return `One measure is enough for ${theseRules}: no other of those studied ranks them differently.`;
  if (shortlist.length > 1) {
    const names = shortlist.map(({ measure }) => createNameLookup(measures)(measure));
    return `${measures.length} measures rank ${theseRules} in ${shortlist.length} groups, represented by ${abbreviateNames(names)}.`;
  }
  if (!agreement.tooFew)
    return `Every measure asked for scores ${theseRules} all the same. Try others with --measures.`;
  return rules === 1
    ? 'There is only 1 rule, so there is nothing to rank. Lower thresholds may give more.'
    : `${pluralize(rules, 'rule')} are too few, or too alike in their counts, to tell which measures agree. Lower thresholds may give more.`;
}

function formatScoreTable({ measure, rules }: Study['best'][number], heading: string): string[] {
  return rules.length > 0
    ? formatRuleTable(rules, [heading], ({ value }) => [formatScore({ id: measure }, value)])
    : [];
}

function formatMeasureGroup(study: Study, groupIndex: number): string[] {
  const { measure, members } = study.shortlist[groupIndex];
  const getName = createNameLookup(study.measures);
  const findInfo = (id: string) => study.measures.find((candidate) => candidate.id === id);
  const { rewards, better } = findInfo(measure) ?? {};
  const { measures, matrix } = study.agreement;
  const isReversed = (id: string): boolean =>
    matrix[measures.indexOf(measure)][measures.indexOf(id)] < 0 ===
    ((findInfo(id)?.better === 'lower') === (better === 'lower'));
  const otherNames = members
    .filter((id) => id !== measure)
    .map((id) => getName(id) + (isReversed(id) ? ' (reversed)' : ''));
  const rules = study.best[groupIndex]?.rules ?? [];
  return [
    ...wrapText(`${getName(measure)}${rewards ? ` rewards rules that ${rewards}` : ''}.`, `${groupIndex + 1}. `),
    ...(otherNames.length > 0 ? wrapText(`It also represents ${abbreviateNames(otherNames)}.`, INDENT) : []),
    ...(rules.length > 0 ? [''] : []),
    ...formatScoreTable({ measure, rules }, 'score'),
  ];
}

function formatMeasureGroups(study: Study): string[][] {
  const blocks = study.shortlist.map((_, index) => formatMeasureGroup(study, index));
  const [fallback] = study.best;
  if (blocks.length > 0 || !fallback) return blocks;
  return [formatScoreTable(fallback, createNameLookup(study.measures)(fallback.measure))];
}

function formatStatistics(study: Study): string[] {
  const { characteristics, correlation, correlated, uncorrelated, rules, transactions } = study;
  const getName = createNameLookup(study.measures);
  const formatRuleCount = (count: number) => `${formatCount(count)} (${formatPercent(count / rules)})`;
  const describeGraph = ({ edges, threshold }: Graph, adjective: string, relation: string) =>
    `${pluralize(edges.length, 'pair')} of measures with ${adjective} scores (${METHOD_NAMES[correlation.method]} |ρ| ${relation} ${formatValue(threshold)})`;
  const nonFiniteNames = study.distributions
    .filter(({ finite }) => finite < rules)
    .map(({ measure }) => getName(measure));
  const isClustered = !correlation.tooFew && study.measures.length > 1;
  const entries: [string, string | false][] = [
    [
      'Rules',
      `${formatCount(rules)} from ${pluralize(transactions, study.info.kind === 'interval' ? 'row' : 'transaction')}`,
    ],
    ['Confidence 100%', characteristics.logical > 0 && formatRuleCount(characteristics.logical)],
    [
      'Base rate 100%',
      characteristics.nbFull > 0 && `${formatRuleCount(characteristics.nbFull)} predict what is always true`,
    ],
    [
      'Correlated',
      isClustered &&
        `${describeGraph(correlated, 'closely related', '≥')}, linking them into ${pluralize(correlated.clusters.length, 'cluster')}`,
    ],
    ['Uncorrelated', isClustered && describeGraph(uncorrelated, 'unrelated', '≤')],
    [
      'Constant',
      isClustered &&
        correlation.constant.length > 0 &&
        `${abbreviateNames(correlation.constant.map(getName))}: the same wherever finite`,
    ],
    [
      'Not finite',
      nonFiniteNames.length > 0 && `${abbreviateNames(nonFiniteNames)}: infinite or undefined on some rules`,
    ],
  ];
  return formatDefinitions(entries.filter((entry): entry is [string, string] => entry[1] !== false));
}

/** Returns the main statistics of the study as one sentence. */
function describeStatistics({ characteristics, correlation, correlated, measures, rules }: Study): string {
  const { logical } = characteristics;
  const logicalText = `${logical > 0 ? formatPercent(logical / rules) : 'None'} of the rules have a confidence of 100%.`;
  if (correlation.tooFew || measures.length < 2) return logicalText;
  const { edges, clusters, threshold } = correlated;
  const criterion = `${METHOD_NAMES[correlation.method]} |ρ| ≥ ${formatValue(threshold)}`;
  return `At ${criterion}, ${pluralize(edges.length, 'pair')} link the measures into ${pluralize(clusters.length, 'cluster')}. ${logicalText}`;
}

/** Formats the study of the listed rules: in a few lines, or with `best` rules in full. */
function formatStudySection(study: Study): string[][] {
  const isFull = study.best.length > 0 && study.rules > 0;
  const sentences = [
    describeResult(study),
    ...(study.rules > 0 && !isFull ? [describeStatistics(study)] : []),
    ...(study.complete ? [] : ['A limit stopped the search, so rules are missing from this study.']),
    ...(study.correlation.tooFew ? [] : study.diagnostics.map(formatWithFlags)),
  ];
  const overview = [formatHeading('The study'), ...wrapText(sentences.join(' '))];
  if (!isFull) return [overview];
  const legends = [COUNTS_LEGEND, ...(study.best[0].rules[0]?.heldOut ? [HELD_OUT_LEGEND] : []), TIED_LEGEND];
  return [overview, formatStatistics(study), wrapText(legends.join(' ')), ...formatMeasureGroups(study)];
}

/** Formats an analysis for the terminal, with the summary first. `output` is the value on the command line. */
export function formatAnalysis(analysis: Study & Recommendations, { output }: { output?: string }): string {
  const { info, best, rules } = analysis;
  const hints = [
    info.load?.shape === 'table' && info.target === undefined && '--target COLUMN to explain one column',
    best.length === 0 && rules > 0 && "--best 3 for each measure's rules",
    output === undefined && '-o report.html to explore',
  ].filter((hint) => hint !== false);
  return joinParagraphs([
    ...formatSummary(analysis),
    formatValidation(analysis, best.length > 0),
    ...formatStudySection(analysis),
    ...(rules > 0 ? formatFindings(analysis) : []),
    hints.length > 0 ? wrapText(`Add ${hints.join(', or ')}.`) : [],
  ]);
}
