import type { Contrast } from '../contrast/result.js';
import { toJson } from '../core/text.js';
import type { RowFormat } from './rules/write-options.js';
import type { RowColumn, RowTable, RowValue } from './tabular/row-table.js';
import { encodeRowTable } from './tabular/write-rows.js';
import type { WorkbookContext } from './workbook/blocks.js';

const COLUMN_TYPES: Record<string, RowColumn['type']> = {
  rank: 'count',
  kind: 'text',
  antecedent: 'text',
  consequent: 'text',
  group: 'text',
  n: 'count',
  na: 'count',
  nb: 'count',
  nab: 'count',
  confidence: 'fraction',
  baseRate: 'fraction',
  side: 'text',
  trend: 'text',
  pAdjusted: 'pValue',
};

/** Returns a row for each difference in each group: first the rules, then the single items. */
function createContrastTable({ differences, itemChanges, diagnostics: _, ...metadata }: Contrast): RowTable {
  const groupNames = metadata.groups.map(({ name }) => name);
  const hasValues = (differences[0] ?? itemChanges[0])?.groups[groupNames[0]].value !== undefined;
  const rows = [differences, itemChanges].flatMap((list) =>
    list.flatMap(({ antecedent, consequent, groups, higherIn, trend = null, pAdjusted }, index) => {
      const rule = [
        index + 1,
        antecedent.length > 0 ? 'rule' : 'item',
        antecedent.join(' and '),
        consequent.join(' and '),
      ];
      return groupNames.map((name): RowValue[] => {
        const { n, na, nb, nab, value = [] } = groups[name];
        const side = higherIn.includes(name) ? 'higher' : 'lower';
        return [rule, name, n, na, nb, nab, na > 0 ? nab / na : null, nb / n, side, trend, pAdjusted, value].flat();
      });
    }),
  );
  const types = hasValues ? { ...COLUMN_TYPES, value: 'amount' as const } : COLUMN_TYPES;
  const columns = Object.entries(types).map(([name, type]) => ({ name, type }));
  return { columns, rows, metadata: { content: 'contrast', ...metadata } };
}

/** Encodes the rules of `contrast`, then its single items. JSON Lines has a line for each. */
export async function* encodeContrast(
  contrast: Contrast,
  format: RowFormat,
  context: WorkbookContext = {},
): AsyncGenerator<string | Uint8Array> {
  if (format === 'xlsx') {
    const { encodeContrastWorkbook } = await import('./workbook/result-workbooks.js');
    return yield* encodeContrastWorkbook(contrast, createContrastTable(contrast), context);
  }
  if (format !== 'jsonl') return yield* encodeRowTable(createContrastTable(contrast), format);
  for (const difference of [...contrast.differences, ...contrast.itemChanges])
    yield `${toJson({ kind: difference.antecedent.length > 0 ? 'rule' : 'item', ...difference })}\n`;
}
