import type { Note } from '../../core/diagnostics.js';
import { createDiagnostic } from '../../core/diagnostics.js';
import { InputError, LimitError, UsageError } from '../../core/errors.js';
import { findCountError } from '../../measures/measure.js';
import { findSmallestN, getSupportPrecision, inferNFromCounts, MAX_N } from './infer-n.js';
import {
  createRoundingTolerance,
  createRuleError,
  EXACT_TOLERANCE,
  FeasibleRange,
  type RuleStatistics,
  type Statistic,
  type Tolerance,
} from './statistics.js';

type CountName = 'na' | 'nb' | 'nab';
type CountColumns = Record<CountName, ArrayLike<number>>;

export interface RecoveredCounts extends CountColumns {
  n: number;
  nInferred: boolean;
  notes: Note[];
}

/** For each count, the statistics that determine it, and their names in error messages. */
const COUNT_SOURCES: [CountName, Statistic[], string][] = [
  ['nab', ['nab', 'support'], 'nab, the counter-examples or the support'],
  ['na', ['na', 'antecedentSupport', 'confidence'], 'na, the antecedent support or the confidence'],
  ['nb', ['nb', 'consequentSupport', 'lift'], 'nb, the consequent support or the lift'],
];

/** Returns `statistics` with a `nab` column, taken from nab, the count or the counter-examples. */
function resolveNabColumn(statistics: RuleStatistics): RuleStatistics {
  const { na, counterExamples, count, nab = count } = statistics.columns;
  if (!na || !counterExamples) return { ...statistics, columns: { ...statistics.columns, nab } };
  const nabColumn = Float64Array.from(na, (antecedentCount, rule) => {
    const [counterExampleCount, declaredValue] = [counterExamples[rule], nab?.[rule] ?? Number.NaN];
    const difference = antecedentCount - counterExampleCount;
    if (difference < 0 || Math.abs(difference - declaredValue) > 0) {
      const diagnostic = createDiagnostic(
        'inconsistent-counter-examples',
        difference < 0
          ? 'the counter-examples ({counterExamples}) exceed na ({na}). Correct the counts.'
          : 'the counter-examples ({counterExamples}) and nab ({nab}) do not add up to na ({na}). Correct the counts.',
        { counterExamples: counterExampleCount, na: antecedentCount, nab: declaredValue },
      );
      throw createRuleError(statistics, rule, diagnostic);
    }
    return Number.isNaN(difference) ? declaredValue : difference;
  });
  return { ...statistics, columns: { ...statistics.columns, nab: nabColumn } };
}

/** Throws InputError if a rule has no statistic that determines one of its counts. */
function requireSources(statistics: RuleStatistics): void {
  for (const [count, sources, sourceNames] of COUNT_SOURCES) {
    const columns = sources.map((statistic) => statistics.columns[statistic]).filter((column) => column !== undefined);
    for (let rule = 0; rule < statistics.size; rule++) {
      if (columns.some((column) => !Number.isNaN(column[rule]))) continue;
      const diagnostic = createDiagnostic(
        'missing-count',
        'the count {count} is missing and cannot be recovered. Supply {sources}, or mine the rules again from the data.',
        { count: { literal: count }, sources: { literal: sourceNames } },
      );
      throw createRuleError(statistics, rule, diagnostic);
    }
  }
}

/** Returns the n that the file or the `rows` option declares. Throws if declarations conflict. */
function getDeclaredN(statistics: RuleStatistics, rows: number | undefined): number | undefined {
  let { n } = statistics;
  const column = statistics.columns.n ?? [];
  for (let rule = 0; rule < column.length; rule++) {
    if (Number.isNaN(column[rule])) continue;
    n ??= column[rule];
    if (column[rule] !== n) {
      const template =
        'n is {value} here but {n} earlier in the file. Keep rules from different data in separate files.';
      throw createRuleError(statistics, rule, createDiagnostic('conflicting-n', template, { value: column[rule], n }));
    }
  }
  if (n !== undefined && rows !== undefined && n !== rows) {
    throw new UsageError('conflicting-rows', '{@rows} is {rows}, but the file declares that n is {n}. Omit {@rows}.', {
      rows,
      n,
    });
  }
  n ??= rows;
  if (n !== undefined && n > MAX_N) {
    throw new LimitError('n-too-large', 'n must be at most {max}; got {n}.', { n, max: MAX_N });
  }
  return n;
}

interface FitFailure {
  rule: number;
  count: CountName;
  /** The number of values of `count` that fit the statistics: 0, or more than 1. */
  candidateCount: number;
}

/** Returns the counts of every rule, or the first count that `statistics` do not determine uniquely. */
function fitCounts(statistics: RuleStatistics, n: number, tolerance: Tolerance): CountColumns | FitFailure {
  const { size, columns } = statistics;
  const [na, nb, nab] = [0, 1, 2].map(() => new Float64Array(size));
  const range = new FeasibleRange(statistics, tolerance);
  for (let rule = 0; rule < size; rule++) {
    let candidateCount = range.reset(rule, columns.nab?.[rule]).intersectProduct(n, 'support').countIntegers();
    if (candidateCount !== 1) return { rule, count: 'nab', candidateCount };
    nab[rule] = Math.ceil(range.low);
    range.reset(rule, columns.na?.[rule]).intersectProduct(n, 'antecedentSupport');
    candidateCount = range.intersectQuotient(nab[rule], nab[rule], 'confidence').countIntegers();
    if (candidateCount !== 1) return { rule, count: 'na', candidateCount };
    na[rule] = Math.ceil(range.low);
    const liftTimesNb = (n * nab[rule]) / na[rule];
    range.reset(rule, columns.nb?.[rule]).intersectProduct(n, 'consequentSupport');
    candidateCount = range.intersectQuotient(liftTimesNb, liftTimesNb, 'lift').countIntegers();
    if (candidateCount !== 1) return { rule, count: 'nb', candidateCount };
    nb[rule] = Math.ceil(range.low);
  }
  return { na, nb, nab };
}

/** Fits the counts to the statistics as exact values, then as rounded ones. Throws InputError if both fail. */
function solveCounts(statistics: RuleStatistics, n: number): CountColumns {
  const exact = fitCounts(statistics, n, EXACT_TOLERANCE);
  const fit = 'candidateCount' in exact ? fitCounts(statistics, n, createRoundingTolerance(statistics)) : exact;
  if (!('candidateCount' in fit)) return fit;
  const params = { count: { literal: fit.count }, n };
  const diagnostic =
    fit.candidateCount === 0
      ? createDiagnostic(
          'no-matching-count',
          'no integer {count} fits its measures when n is {n}. Check n, and that supports are fractions of 1.',
          params,
        )
      : createDiagnostic(
          'imprecise-measures',
          'its measures are too imprecise to determine {count}. Export them at full precision, or with the counts.',
          params,
        );
  throw createRuleError(statistics, fit.rule, diagnostic);
}

/** Supports with fewer decimals often fit an incorrect n. */
const MIN_INFERENCE_DECIMALS = 6;
const FULL_PRECISION_DIGITS = 12;

/** Infers n from the supports alone. */
function inferNFromSupports(statistics: RuleStatistics): number | undefined {
  const { decimals, digits } = getSupportPrecision(statistics);
  const { confidence, lift } = statistics.columns;
  const exact = findSmallestN(statistics, EXACT_TOLERANCE);
  // Supports with few digits are exact only if n divides a power of ten and another statistic confirms them.
  const isConfirmed = exact !== undefined && 10 ** decimals % exact === 0 && (confidence ?? lift) !== undefined;
  if (exact !== undefined && (digits >= FULL_PRECISION_DIGITS || isConfirmed)) return exact;
  return decimals >= MIN_INFERENCE_DECIMALS
    ? findSmallestN(statistics, createRoundingTolerance(statistics))
    : undefined;
}

function resolveCounts(statistics: RuleStatistics, declaredN: number | undefined): RecoveredCounts {
  const { size, columns } = statistics;
  const { na, nb, nab, support } = columns;
  if (size === 0) return { n: declaredN ?? 0, na: [], nb: [], nab: [], nInferred: false, notes: [] };
  if (declaredN !== undefined && na && nb && nab && !support)
    return { n: declaredN, na, nb, nab, nInferred: false, notes: [] };

  const inferWithTolerance = (tolerance: Tolerance) => nab && inferNFromCounts(statistics, nab, tolerance);
  const n =
    declaredN ??
    (nab
      ? (inferWithTolerance(EXACT_TOLERANCE) ?? inferWithTolerance(createRoundingTolerance(statistics)))
      : inferNFromSupports(statistics));
  if (n === undefined || n > MAX_N) {
    throw new InputError(
      'missing-n',
      support
        ? 'The file does not state n, the number of transactions, and its supports are too imprecise to determine it. Supply it with {@rows}.'
        : 'The file does not state n, the number of transactions. Supply it with {@rows}.',
    );
  }
  const nInferred = declaredN === undefined && !nab;
  const nNote = nInferred
    ? createDiagnostic(
        'n-inferred',
        'n = {n} is inferred: it is the smallest n that makes every support an integer count. If the data had a multiple of that, set {@rows}.',
        { n },
      )
    : createDiagnostic('n-derived', 'n = {n} follows from the counts and the supports.', { n });
  const recoveryNote = createDiagnostic(
    'counts-recovered',
    "The counts were recovered from the file's supports and ratios.",
  );
  const notes = declaredN ? [recoveryNote] : [recoveryNote, nNote];
  return { n, ...solveCounts(statistics, n), nInferred, notes };
}

/** Returns the four counts of every rule, from a file's counts or measures. Throws unless they are unique and valid. */
export function recoverCounts(fileStatistics: RuleStatistics, rows: number | undefined): RecoveredCounts {
  const statistics = resolveNabColumn(fileStatistics);
  requireSources(statistics);
  const counts = resolveCounts(statistics, getDeclaredN(statistics, rows));
  const { n, na, nb, nab } = counts;
  for (let rule = 0; rule < statistics.size; rule++) {
    const countError = findCountError({ n, na: na[rule], nb: nb[rule], nab: nab[rule] });
    if (!countError) continue;
    const diagnostic = createDiagnostic('invalid-counts', 'these counts are impossible: {reason}. Correct them.', {
      reason: countError,
    });
    throw createRuleError(statistics, rule, diagnostic);
  }
  return counts;
}
