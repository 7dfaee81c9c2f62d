// The grouped matrix of a studied set, and of the groups that are opened in it.
import type { RunOptions } from '../../core/run.js';
import { getSetMeasures, INDEX_EXTRA, type StudiedSet } from '../../io/report/studied-set.js';
import { findTopRules } from '../../rules/ranking.js';
import { groupRules, type MatrixSelection, selectRules } from '../../study/clustering/grouped-matrix.js';
import { toDisplayedRule } from '../../study/ranking/displayed-rule.js';
import { memoizeAsync } from './memoize.js';
import { filterRules, type RuleSelection } from './rule-table.js';
import { addBasicMeasures } from './top-rules.js';

const LISTED_RULE_COUNT = 20;

/**
 * Returns the matrix that `path` leads to, a label for each step, and its rules with the highest lift. The path ends
 * early at a step that selects no rule. The matrix is undefined if `ruleSelection` is empty.
 */
export async function getGroupedMatrix(
  set: StudiedSet,
  { path, ...ruleSelection }: RuleSelection & { path: readonly MatrixSelection[] },
  runOptions: RunOptions,
) {
  const { rules } = set;
  const { rules: matches, diagnostics } = await filterRules(set, ruleSelection, runOptions);
  if (matches.size === 0) return { matrix: undefined, labels: [], topRules: [], diagnostics };
  let grouping = await (matches.size === rules.size
    ? memoizeAsync(set, 'grouped matrix', () => groupRules(rules))
    : memoizeAsync(matches, 'grouped matrix', () =>
        groupRules(rules, new Int32Array(matches.extras[INDEX_EXTRA]).sort()),
      ));
  const labels: string[] = [];
  for (const selection of path) {
    const parent = grouping;
    const groupSelection = () => {
      const indexes = selectRules(parent, selection);
      return indexes.length > 0 ? groupRules(rules, indexes) : undefined;
    };
    const child = await memoizeAsync(parent, 'selection', groupSelection, JSON.stringify(selection));
    if (!child) break;
    const { row = -1, column = -1 } = selection;
    const { rows, columns } = parent.matrix;
    labels.push([rows[row]?.label, columns[column] && `→ ${columns[column].label}`].filter(Boolean).join(' '));
    grouping = child;
  }
  const { matrix, indexes } = grouping;
  const topRules = await memoizeAsync(grouping, 'top rules', () => {
    const members = indexes.length === rules.size ? rules : rules.take(indexes);
    return Array.from(findTopRules(members, getSetMeasures(set, ['lift'])[0], LISTED_RULE_COUNT), (position) =>
      addBasicMeasures(toDisplayedRule(rules, indexes[position])),
    );
  });
  return { matrix, labels, topRules, diagnostics };
}
