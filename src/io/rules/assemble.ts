import { createDiagnostic, type Note, publishNotes } from '../../core/diagnostics.js';
import { type Condition, conditionText, stripNegation } from '../../data/condition.js';
import { RuleSet } from '../../rules/rule-set.js';
import { EMPTY_SIDE, type SidesBuilder } from '../../rules/sides.js';
import type { FileHeader } from './header.js';
import { parseCondition } from './labels.js';
import { checkModelWeights } from './model-header.js';
import { recoverCounts } from './recover-counts.js';
import { createRuleError, type RuleStatistics } from './statistics.js';

/** The parsed content of a rule file, before its counts are recovered and validated. */
export interface ParsedRules {
  format: string;
  /** Present only in files that Rulescope wrote. */
  header?: FileHeader;
  statistics: RuleStatistics;
  sides: SidesBuilder;
  antecedent: Int32Array;
  consequent: Int32Array;
  box?: Int32Array;
  extras: Map<string, number[]>;
  /** Whether labels such as `odor=none` stay item names even if all of them parse as column conditions. */
  labelsAreItems?: boolean;
  notes: Note[];
}

/** Returns `items` as column conditions if every label parses as one, otherwise undefined. */
function parseColumnConditions(items: readonly Condition[]): Condition[] | undefined {
  const columnConditions = items.map((item) => parseCondition(conditionText(item)));
  const isColumnCondition = (condition: Condition, id: number) =>
    stripNegation(condition).kind !== 'item' && conditionText(condition) === conditionText(items[id]);
  return items.length > 0 && items.every(({ kind }) => kind === 'item') && columnConditions.every(isColumnCondition)
    ? columnConditions
    : undefined;
}

/** Builds a rule set from `parsed`. `rows` is the user's value of n, if any. */
export function assembleRules(parsed: ParsedRules, rows: number | undefined): RuleSet {
  const { header, statistics, antecedent, consequent, box } = parsed;
  const { n, na, nb, nab, nInferred, ...recovered } = recoverCounts(statistics, rows);
  const notes = [...parsed.notes, ...recovered.notes];

  const assignCounts = (column: Int32Array, counts: ArrayLike<number>): void => {
    for (let rule = 0; rule < column.length; rule++) {
      if (column[rule] === EMPTY_SIDE && counts[rule] !== n) {
        const diagnostic = createDiagnostic(
          'empty-side-count',
          'a side is empty, so it holds in all {n} transactions, but its count is {count}. Fill in the side or correct the count.',
          { n, count: counts[rule] },
        );
        throw createRuleError(statistics, rule, diagnostic);
      }
      column[rule] = parsed.sides.assignCount(column[rule], counts[rule]);
    }
  };
  assignCounts(antecedent, na);
  assignCounts(consequent, nb);
  if (box) assignCounts(box, na);

  const sides = parsed.sides.build();
  const columnConditions = header || parsed.labelsAreItems ? undefined : parseColumnConditions(sides.conditions);
  if (columnConditions)
    notes.push(
      createDiagnostic(
        'labels-as-conditions',
        'Every label names a column and a value or range, so each is read as a condition on that column.',
      ),
    );
  const size = statistics.size;
  if (header && header.size !== size) {
    notes.push(
      createDiagnostic('rule-count-changed', 'The file was written with {originalSize|rule} and now has {size}.', {
        originalSize: header.size,
        size,
      }),
    );
  }
  if (header?.info.complete === false)
    notes.push(
      createDiagnostic('partial-rule-file', 'These rules are a partial result: a limit stopped their search.'),
    );
  const extras = (header?.extras ?? []).filter((name) => parsed.extras.has(name) || size === 0);
  const missingExtras = header?.extras.filter((name) => !extras.includes(name)) ?? [];
  if (missingExtras.length > 0)
    notes.push(
      createDiagnostic('extra-columns-missing', 'These columns are no longer in the file: {names}.', {
        names: missingExtras,
      }),
    );
  const rules = new RuleSet({
    n,
    sides: { ...sides, conditions: columnConditions ?? sides.conditions },
    antecedent,
    consequent,
    nab: new Int32Array(nab),
    box,
    extras: Object.fromEntries(extras.map((name) => [name, new Float64Array(parsed.extras.get(name) ?? [])])),
    info: {
      ...(header?.info ?? { kind: 'association', complete: true }),
      ...publishNotes(header?.info.notes ?? []),
      ...(nInferred && { nInferred }),
      load: {
        format: parsed.format,
        shape: 'rules',
        rows: size,
        items: sides.conditions.length,
        ...publishNotes(notes),
      },
    },
  });
  checkModelWeights(rules);
  return rules;
}
