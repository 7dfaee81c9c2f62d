// The parts that the sheets of all results share.
import { formatPercent, formatValue, quoteList } from '../../core/text.js';
import { BASELINE_NAMES, describeShortfall, listMetrics } from '../../models/describe-metrics.js';
import type { ModelMetrics } from '../../rules/model-info.js';
import type { RowColumn, RowValue } from '../tabular/row-table.js';
import { type Block, createReportSheet } from './write-sheets.js';

/** What a front end knows about a result, for its workbook. */
export interface WorkbookContext {
  /** The command line that produced the result. */
  command?: string;
  /** The notes of the result, with options spelled as in `command`. */
  notes?: readonly string[];
  /** Whether the user chose the order of the rules, so that the first are the best. */
  isOrdered?: boolean;
}

export const createHeading = (text: string): Block => ({ style: 'heading', text });
export const createText = (text: string): Block => ({ style: 'text', text });

/** A column whose `getValue` returns undefined for the first entry is omitted. */
export type ColumnSpec<Entry> = [
  name: string,
  type: RowColumn['type'],
  getValue: (entry: Entry) => RowValue | undefined,
];

export function createTable<Entry>(entries: readonly Entry[], specs: ColumnSpec<Entry>[]): Block[] {
  if (entries.length === 0) return [];
  const usedSpecs = specs.filter(([, , getValue]) => getValue(entries[0]) !== undefined);
  return [
    {
      columns: usedSpecs.map(([name, type]) => ({ name, type })),
      rows: entries.map((entry) => usedSpecs.map(([, , getValue]) => getValue(entry) ?? null)),
    },
  ];
}

export function createMetricsBlocks(heading: string, metrics: ModelMetrics | undefined): Block[] {
  if (!metrics) return [];
  // Each figure is a table of its own number format, under one header.
  const tables = listMetrics(metrics).map(({ name, value, baseline, format }, index): Block => {
    const type = format === formatPercent ? 'fraction' : format === formatValue ? 'real' : 'ratio';
    const columns: RowColumn[] = [
      { name: 'Figure', type: 'text' },
      { name: 'Model', type },
      { name: 'Baseline', type },
    ];
    return { columns, rows: [[name, value, baseline]], omitsHeader: index > 0 };
  });
  const legend = `The baseline is the ${BASELINE_NAMES[metrics.kind]}. ${describeShortfall(metrics) ?? ''}`;
  return [createHeading(heading), ...tables, createText(legend.trim())];
}

const COLUMN_MEANINGS = new Map([
  ['antecedent', 'The conditions of the rule: its "if"'],
  ['consequent', 'What the rule concludes: its "then"'],
  ['n', 'All rows or baskets'],
  ['na', 'The rows that meet the antecedent'],
  ['nb', 'The rows that meet the consequent'],
  ['nab', 'The rows that meet both'],
  ['support', 'The fraction of all rows that meet every condition'],
  ['confidence', 'How often the consequent holds where the antecedent does: nab / na'],
  ['lift', 'The confidence divided by how often the consequent holds overall. 1 is chance'],
  ['baseRate', 'How often the consequent holds overall: nb / n'],
  ['pAdjusted', 'The p-value, corrected for all the rules that were tested'],
  ['expectedConfidence', 'The confidence to expect on new rows'],
  ['weight', 'What the rule adds to the score of a row that meets it'],
]);

/** Returns a sheet of the `settings` that are defined, the notes, and the meanings of `columns`. */
export function createSettingsSheet(
  settings: Record<string, unknown>,
  columns: readonly RowColumn[],
  { command, notes = [] }: WorkbookContext,
) {
  const entries = Object.entries({ command, ...settings }).filter(([, value]) => value !== undefined);
  const formatSetting = (value: unknown) =>
    Array.isArray(value) ? quoteList(value.map(String), 50) : (value as RowValue);
  return createReportSheet('Settings', [
    createHeading('Settings'),
    ...createTable(entries, [
      ['Setting', 'text', ([name]) => name],
      ['Value', 'any', ([, value]) => formatSetting(value)],
    ]),
    ...(notes.length > 0 ? [createHeading('Notes'), ...Array.from(new Set(notes), createText)] : []),
    ...(columns.some(({ name }) => COLUMN_MEANINGS.has(name)) ? [createHeading('Columns')] : []),
    ...createTable(
      columns.filter(({ name }) => COLUMN_MEANINGS.has(name)),
      [
        ['Column', 'text', ({ name }) => name],
        ['Meaning', 'text', ({ name }) => COLUMN_MEANINGS.get(name)],
      ],
    ),
  ]);
}
