import { findReportRuleIndex } from '../../api/views/files.js';
import type { ReportOptions } from '../../io/report/options.js';
import type { StudiedSet } from '../../io/report/studied-set.js';

/** The URL parameters that contain a rule index, each with the prefix of that index. */
const RULE_INDEX_PARAMS = { detail: 'rule,', curve: '' };

/** Returns the URL `state` for a report of `set`, which renumbers the rules. */
export async function prepareReportState(state: string, set: StudiedSet, options: ReportOptions): Promise<string> {
  const params = new URLSearchParams(state);
  for (const [name, prefix] of Object.entries(RULE_INDEX_PARAMS)) {
    const text = params.get(name);
    if (!text?.startsWith(prefix)) continue;
    const reportIndex = await findReportRuleIndex(set, Number(text.slice(prefix.length)), options);
    if (reportIndex < 0) params.delete(name);
    else params.set(name, prefix + reportIndex);
  }
  // The groups of the grouped matrix depend on every rule, and the last keeps its index only if none is excluded.
  const lastIndex = set.rules.size - 1;
  if (params.has('groups') && (await findReportRuleIndex(set, lastIndex, options)) !== lastIndex)
    params.delete('groups');
  return params.toString();
}
