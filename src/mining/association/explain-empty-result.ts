import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { formatValue } from '../../core/text.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { describeThresholds, searchMinCountAndMaxLength } from './auto-thresholds.js';
import { DEFAULT_CONFIDENCE } from './options.js';
import { RuleSearch } from './rule-search.js';

const SUGGESTED_SIZE = 50;
const PROBE_BUDGET = 2_000_000;

/** Returns the highest confidence among `rules`, rounded down to two significant digits. */
function findMaxConfidence(rules: RuleSet): number {
  let maxConfidence = 0;
  for (let rule = 0; rule < rules.size; rule++)
    maxConfidence = Math.max(maxConfidence, rules.nab[rule] / rules.na(rule));
  const scale = 10 ** (1 - Math.floor(Math.log10(maxConfidence)));
  return Math.floor(maxConfidence * scale) / scale;
}

/** Returns a message clause with the lower thresholds that yield rules. */
async function suggestThresholds({ transactions, settings }: RuleSearch, minCount: number): Promise<Diagnostic> {
  const anyCountSearch = new RuleSearch(transactions, settings, 1);
  const high = Math.min(anyCountSearch.maxCount, minCount - 1);
  const range = { low: 1, high, targetSize: SUGGESTED_SIZE, maxSize: PROBE_BUDGET };
  const getProbe = (search: RuleSearch) => search.probeRuleCounts;
  const choice = await searchMinCountAndMaxLength(anyCountSearch, getProbe, range);
  const countAdvice =
    choice.size > 0 &&
    createDiagnostic('lower-count-advice', '{threshold} gives {size|rule}', {
      threshold: describeThresholds(choice),
      size: choice.size,
    });

  const anyConfidenceSearch = new RuleSearch(transactions, { ...settings, minConfidence: 0 }, 1);
  const anyConfidenceRules = await anyConfidenceSearch.findRules(minCount, PROBE_BUDGET, 1);
  if (anyConfidenceRules?.size) {
    const confidenceAdvice = createDiagnostic(
      'lower-confidence-advice',
      '{@minConfidence=$confidence} gives rules at this count',
      { confidence: Number(formatValue(findMaxConfidence(anyConfidenceRules))) },
    );
    if (!countAdvice) return confidenceAdvice;
    return createDiagnostic('threshold-advice', '{countAdvice}; {confidenceAdvice}', { countAdvice, confidenceAdvice });
  }
  if (countAdvice) return countAdvice;

  const relaxedChoice = await searchMinCountAndMaxLength(anyConfidenceSearch, getProbe, range);
  if (relaxedChoice.size > 0) {
    const { minCount: relaxedCount, maxLength, size } = relaxedChoice;
    const template =
      maxLength === undefined
        ? '{@minCount=$minCount} with {@minConfidence=0} gives {size|rule}'
        : '{@minCount=$minCount} with {@minConfidence=0} and {@maxLength=$maxLength} gives {size|rule}';
    return createDiagnostic('lower-thresholds-advice', template, {
      minCount: relaxedCount,
      size,
      ...(maxLength && { maxLength }),
    });
  }
  if (!anyConfidenceRules) return createDiagnostic('lower-confidence-advice', 'Try a lower {@minConfidence}');
  if (relaxedChoice.exceedsBudget) {
    return createDiagnostic('lower-count-and-length-advice', 'Try a lower {@minCount} together with {@maxLength}');
  }
  const isConstrained = anyCountSearch.maxCount > 0 && transactions.items.length > transactions.size;
  return createDiagnostic(
    'no-co-occurrence',
    isConstrained
      ? 'No threshold would give one: no two items occur together as the options require'
      : 'No threshold would give one: no two items occur together',
  );
}

/** Returns the note for a search that found no rule at `minCount`, with thresholds that would find some. */
export async function explainEmptyResult(search: RuleSearch, minCount: number): Promise<Diagnostic> {
  const { minConfidence = DEFAULT_CONFIDENCE } = search.settings;
  return createDiagnostic(
    'no-rules',
    'No rule has a count of {minCount} and a confidence of {minConfidence}. {advice}.',
    {
      minCount,
      minConfidence: { literal: String(minConfidence) },
      advice: await suggestThresholds(search, minCount),
    },
  );
}
