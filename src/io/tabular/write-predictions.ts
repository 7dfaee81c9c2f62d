import { toJson } from '../../core/text.js';
import type { Contribution, ItemPrediction, Predictions } from '../../models/predictions.js';
import type { Rule } from '../../rules/rule-set.js';
import type { RowFormat } from '../rules/write-options.js';
import type { WorkbookContext } from '../workbook/blocks.js';
import type { RowColumn, RowTable, RowValue } from './row-table.js';
import { formatModelJson, getModelCells, listModelColumns } from './write-model-predictions.js';
import { encodeRowTable, joinLines } from './write-rows.js';

type RowPrediction = ReturnType<Predictions['at']>;

const RULE_COLUMNS: RowColumn[] = [
  { name: 'rule', type: 'text' },
  { name: 'confidence', type: 'fraction' },
  { name: 'nab', type: 'count' },
  { name: 'na', type: 'count' },
];

const getRuleCells = (rule: Rule | null): RowValue[] =>
  rule ? [rule.text, rule.na > 0 ? rule.nab / rule.na : null, rule.nab, rule.na] : RULE_COLUMNS.map(() => null);

/** Returns the columns that follow the row's number and ids. */
function listColumns(predictions: Predictions): RowColumn[] {
  if (predictions.kind === 'scores') return listModelColumns(predictions);
  if (predictions.kind !== 'items') {
    const type = predictions.kind === 'classes' ? 'text' : 'real';
    const names = predictions.accuracy ? ['prediction', 'actual'] : ['prediction'];
    return [...names.map((name): RowColumn => ({ name, type })), ...RULE_COLUMNS];
  }
  const scoreColumns: RowColumn[] = [
    { name: 'score', type: 'real' },
    { name: 'rules', type: 'text' },
  ];
  return [
    { name: 'basket', type: 'text' },
    { name: 'rank', type: 'count' },
    { name: 'item', type: 'text' },
    ...RULE_COLUMNS,
    { name: 'fallback', type: 'boolean' },
    ...(predictions.isScored ? scoreColumns : []),
  ];
}

/** Baskets share their contributions, so each is formatted once. */
const termCache = new WeakMap<Contribution, string>();
const formatTerm = ({ rule, weight }: Contribution): string => `${rule.text}: ${weight}`;

/** Returns a row for each suggestion, or one without an item if there is none. */
function getItemRows({ row, kept, basket, suggestions }: ItemPrediction, width: number): RowValue[][] {
  const leadingCells = [row, ...kept, basket.join(', ')];
  if (suggestions.length === 0) return [[...leadingCells, ...new Array(width - leadingCells.length).fill(null)]];
  return suggestions.map(({ item, rule, fallback, score = null, contributions }, index) => {
    const terms = contributions?.map((term) => termCache.getOrInsertComputed(term, formatTerm));
    const scoreCells = terms ? [score, terms.join('; ')] : [];
    return [...leadingCells, index + 1, item, ...getRuleCells(rule), fallback, ...scoreCells];
  });
}

function* iterateRows(predictions: Predictions, width: number): Generator<RowValue[]> {
  if (predictions.kind === 'items') {
    for (const prediction of predictions) yield* getItemRows(prediction, width);
  } else if (predictions.kind === 'scores') {
    for (const row of predictions) yield [row.row, ...row.kept, ...getModelCells(predictions, row)];
  } else {
    for (const { row, kept, prediction, actual = null, rule } of predictions)
      yield [row, ...kept, prediction, ...(predictions.accuracy ? [actual] : []), ...getRuleCells(rule)];
  }
}

function createPredictionTable(predictions: Predictions): RowTable {
  const { kind, size, undecided, notes, keptColumns } = predictions;
  const outputColumns: RowColumn[] = [{ name: 'row', type: 'id' }, ...listColumns(predictions)];
  const isReserved = (name: string) => outputColumns.some((column) => column.name === name);
  const kept = keptColumns.map((name): RowColumn => ({ name: isReserved(name) ? `kept_${name}` : name, type: 'any' }));
  const columns = outputColumns.toSpliced(1, 0, ...kept);
  const target = kind === 'items' ? undefined : predictions.target;
  const classes = kind === 'scores' ? predictions.classes : undefined;
  const metadata = { content: 'predictions', kind, size, undecided, target, classes, notes };
  return { columns, rows: iterateRows(predictions, columns.length), metadata };
}

const getRuleFields = (rule: Rule | null): object =>
  rule ? { rule: rule.text, confidence: rule.nab / rule.na, nab: rule.nab, na: rule.na } : { rule: null };

function getLeadingFields({ keptColumns }: Predictions, { row, kept }: RowPrediction): object {
  return kept.length > 0
    ? { row, kept: Object.fromEntries(keptColumns.map((name, index) => [name, kept[index]])) }
    : { row };
}

function formatJsonLine(predictions: Predictions, index: number): string {
  if (predictions.kind === 'scores') {
    const row = predictions.at(index);
    return formatModelJson(predictions, row, getLeadingFields(predictions, row));
  }
  if (predictions.kind !== 'items') {
    const row = predictions.at(index);
    const labels = { prediction: row.prediction, ...(predictions.accuracy && { actual: row.actual }) };
    return toJson({ ...getLeadingFields(predictions, row), ...labels, ...getRuleFields(row.rule) });
  }
  const row = predictions.at(index);
  const suggestions = row.suggestions.map(({ item, rule, fallback, score, contributions }) => ({
    item,
    ...getRuleFields(rule),
    fallback,
    ...(contributions && {
      score,
      rules: contributions.map((term) => ({ rule: term.rule.text, weight: term.weight })),
    }),
  }));
  return toJson({ ...getLeadingFields(predictions, row), basket: row.basket, suggestions });
}

function* iterateJsonLines(predictions: Predictions): Generator<string> {
  for (let index = 0; index < predictions.size; index++) yield `${formatJsonLine(predictions, index)}\n`;
}

/** Yields the content of a prediction file in chunks. Every data row produces at least one row. */
export async function* encodePredictions(
  predictions: Predictions,
  format: RowFormat,
  context: WorkbookContext = {},
): AsyncGenerator<string | Uint8Array> {
  if (format === 'jsonl') return yield* joinLines(iterateJsonLines(predictions));
  const table = createPredictionTable(predictions);
  if (format !== 'xlsx') return yield* encodeRowTable(table, format);
  yield* (await import('../workbook/result-workbooks.js')).encodePredictionWorkbook(predictions, table, context);
}
