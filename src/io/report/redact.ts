import { createDiagnostic, type Note } from '../../core/diagnostics.js';
import { pickRunOptions, type RunOptions } from '../../core/run.js';
import { gatherValues } from '../../core/typed-arrays.js';
import { classifyNumericTarget } from '../../coverage/target-means.js';
import type { Dataset } from '../../data/dataset.js';
import { compactWithoutBoxes } from '../../rules/compact.js';
import { RuleSet } from '../../rules/rule-set.js';
import { type AttributeBins, computeAttributeBins } from '../../study/distribution/attribute-bins.js';
import { computeTargetHistograms } from '../../study/distribution/target-histograms.js';
import { takeTopRuleSample } from '../../study/ranking/best-union.js';
import type { SummaryRule } from '../../summary/recommendations.js';
import { DEFAULT_REPORT_RULES, isShareable, MIN_REPORT_ROWS, type ReportOptions } from './options.js';
import { createConditionMask, createRareNegationTest, maskConditions, maskSummaryRule } from './rare-labels.js';
import {
  createPublicTextPredicate,
  describeOmissions,
  type Omission,
  redactInfo,
  redactNotes,
} from './redact-notes.js';
import {
  findFullTables,
  getSetMeasures,
  INDEX_EXTRA,
  indexRules,
  type SavedSelection,
  type StudiedSet,
} from './studied-set.js';

const MAX_RULES_PER_MEASURE = 10_000;

export const KEEP_SMALL_RULES_ADVICE = createDiagnostic('keep-small-rules', 'Use {@keepSmallRules} to include them.');

/** Returns the binned counts that replace the rows behind interval rules. */
function computeReportBins({ bins, data, rules }: StudiedSet): AttributeBins | undefined {
  const { info } = rules;
  if (info.kind !== 'interval' || info.target === undefined || data?.kind !== 'table') return bins;
  return computeAttributeBins(classifyNumericTarget(data, rules), info.target, info.attributes ?? [], MIN_REPORT_ROWS);
}

/** Returns `input` without the rules on few rows and those that negate a rare item. */
export function excludeSmallRules(
  input: RuleSet,
  data: Dataset | undefined,
  { keepSmallRules }: ReportOptions,
): { rules: RuleSet; omissions: Omission[] } {
  if (keepSmallRules) return { rules: input, omissions: [] };
  const negatesRareItem = createRareNegationTest(input, data);
  const rules = input.filter(
    (rule) => isShareable(input.info.kind, input.na(rule), input.nab[rule]) && !negatesRareItem(rule),
  );
  const description = createDiagnostic(
    'small-rules-excluded',
    'The report excludes {count|rule} on fewer than {minRows} rows, which could disclose those rows. Its statistics still count them.',
    { count: input.size - rules.size, minRows: MIN_REPORT_ROWS },
  );
  return { rules, omissions: rules === input ? [] : [{ description, advice: KEEP_SMALL_RULES_ADVICE }] };
}

/** Returns the rules that a report may contain, and their `indexes` in `set`: at most `reportRules`, none on few rows. */
export async function selectReportRules(
  set: StudiedSet,
  options: ReportOptions & RunOptions,
): Promise<{ rules: RuleSet; indexes: Float64Array; omissions: Omission[] }> {
  const { reportRules = DEFAULT_REPORT_RULES } = options;
  let { rules, omissions } = excludeSmallRules(indexRules(set.rules), set.data, options);
  if (rules.size > reportRules) {
    const measures = getSetMeasures(set);
    const topCount = Math.min(MAX_RULES_PER_MEASURE, Math.ceil(reportRules / measures.length - 1) || 1);
    const { size, info } = rules;
    rules = new RuleSet({ ...(await takeTopRuleSample(rules, measures, topCount, pickRunOptions(options))), info });
    omissions.push({
      description: createDiagnostic(
        'report-rules-limited',
        'The report holds {count} of {total|rule}: the top {topCount} by each measure. Its statistics and ranks count all rules; its lists and charts of rules show only these.',
        { count: rules.size, total: size, topCount },
      ),
      advice: createDiagnostic('increase-report-rules', 'Increase {@reportRules} to include more.'),
    });
  }
  const { [INDEX_EXTRA]: indexes, ...extras } = rules.extras;
  return { rules: new RuleSet({ ...rules, extras }), indexes, omissions };
}

/** Returns `selection` for a report that holds only the rules at `reportIndexes`. */
function restrictSelection(selection: SavedSelection, reportIndexes: Float64Array, ruleCount: number): SavedSelection {
  const reportIndexByRule = new Int32Array(ruleCount).fill(-1);
  for (const [reportIndex, rule] of reportIndexes.entries()) reportIndexByRule[rule] = reportIndex;
  const indexes = gatherValues(reportIndexByRule, selection.indexes);
  const isHeld = (_: number, position: number) => indexes[position] >= 0;
  const extras = Object.entries(selection.extras).map(([name, values]) => [name, values.filter(isHeld)]);
  return { ...selection, indexes: indexes.filter(isHeld), extras: Object.fromEntries(extras) };
}

/** Returns the binned counts of a numeric target for each rule of `summary`, which is a subset of that of `set`. */
function computeReportHistograms({ data, study, targetHistograms }: StudiedSet, summary: SummaryRule[] | undefined) {
  if (data) return computeTargetHistograms(data, { ...study, summary }, MIN_REPORT_ROWS);
  return targetHistograms && summary?.map((rule) => targetHistograms[study.summary?.indexOf(rule) ?? -1]);
}

/** Returns the summary rules that a report may contain: none on few rows. */
function selectReportSummary({ study }: StudiedSet, { keepSmallRules }: ReportOptions): SummaryRule[] | undefined {
  if (keepSmallRules) return study.summary;
  return study.summary?.filter(({ na, nab }) => isShareable(study.summaryInfo?.kind, na, nab));
}

/**
 * Returns a copy of `set` that is safe to share, with no closed boxes, binned counts instead of rows and redacted
 * notes, and `warnings` for the report's author.
 */
export async function redactSet(
  set: StudiedSet,
  options: ReportOptions & RunOptions,
): Promise<{ set: StudiedSet; warnings: Note[] }> {
  const { rules: selectedRules, indexes, omissions } = await selectReportRules(set, options);
  let tables = selectedRules.size < set.study.rules ? findFullTables(set) : undefined;
  if (tables && tables.size > Math.max(options.reportRules ?? 0, DEFAULT_REPORT_RULES)) {
    tables = undefined;
    const template =
      'It cannot compute scatterplots, ranks or further correlations, which need the counts of all the rules.';
    omissions.push({ description: createDiagnostic('report-tables-excluded', template) });
  }

  const mask = createConditionMask(set.data, options);
  const rules = maskConditions(compactWithoutBoxes(selectedRules), mask);
  const shareableSummary = selectReportSummary(set, options);
  const summary = shareableSummary?.map((rule) => maskSummaryRule(rule, mask));
  if (summary?.length !== set.study.summary?.length) {
    const template = 'The summary excludes the rules on fewer than {minRows} rows, which could disclose those rows.';
    omissions.push({
      description: createDiagnostic('small-summary-rules-excluded', template, { minRows: MIN_REPORT_ROWS }),
    });
  }
  const summaryConditions = (summary ?? []).flatMap(({ antecedent, consequent }) => [...antecedent, ...consequent]);
  const isPublic = createPublicTextPredicate(
    set,
    [...rules.sides.conditions, ...summaryConditions],
    rules.info.attributes,
  );
  const summaryInfo = set.study.summaryInfo && redactNotes(set.study.summaryInfo, isPublic);
  const info = redactInfo(rules.info, isPublic);
  const inputNotes = [...rules.info.diagnostics, ...(rules.info.load?.diagnostics ?? []), ...set.study.diagnostics];
  const described = describeOmissions(set.omissions, omissions, inputNotes);
  const { redundancy } = set;
  // The page recomputes these results. The study's own contain closed boxes.
  const ruleLists = { best: [], consensus: undefined, pareto: undefined, sensitivity: undefined };
  return {
    set: {
      ...set,
      rules: new RuleSet({ ...rules, info }),
      tables,
      study: { ...redactNotes(set.study, isPublic), info, summary, summaryInfo, ...ruleLists },
      omissions: described.omissions,
      data: undefined,
      command: undefined,
      bins: computeReportBins(set),
      redundancy: redundancy && new Uint8Array(indexes.length).map((_, index) => redundancy[indexes[index]]),
      savedSelections: set.savedSelections?.map((selection) =>
        redactNotes(restrictSelection(selection, indexes, set.rules.size), isPublic),
      ),
      targetHistograms: computeReportHistograms(set, shareableSummary),
    },
    warnings: described.warnings,
  };
}
