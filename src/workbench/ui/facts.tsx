import { type ComponentChildren, Fragment } from 'preact';
import type { Note } from '../../core/diagnostics.js';
import { formatCount } from '../../core/text.js';
import type { LoadReport } from '../../data/dataset.js';
import { formatMessage } from '../option-text.js';

export type Fact = readonly [label: string, value: ComponentChildren];

/** A definition list. Facts with an undefined value are omitted. */
export function Facts({ facts }: { facts: readonly Fact[] }) {
  return (
    <dl class="facts">
      {facts.map(
        ([label, value]) =>
          value !== undefined && (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

/** A list of rendered notes, without duplicates. */
export function Notes({ notes }: { notes: readonly Note[] }) {
  if (notes.length === 0) return null;
  return (
    <ul class="notes caption">
      {[...new Set(notes.map(formatMessage))].map((note) => (
        <li key={note}>{note}</li>
      ))}
    </ul>
  );
}

const SHAPE_LABELS: Record<LoadReport['shape'], [description: string, rows: string]> = {
  basket: ['one basket per line', 'Baskets'],
  long: ['one item per line', 'Baskets'],
  onehot: ['one column per item', 'Baskets'],
  table: ['a table', 'Rows'],
  rules: ['rules', 'Rules in the file'],
};

export function getLoadFacts({ format, shape, rows, items, columns }: LoadReport): Fact[] {
  const [description, rowsLabel] = SHAPE_LABELS[shape];
  return [
    ['Read as', `${description} (${format})`],
    [rowsLabel, formatCount(rows)],
    ['Columns', columns && formatCount(columns)],
    ['Items', items && formatCount(items)],
  ];
}

export const getRowNoun = (load?: LoadReport): string =>
  load && SHAPE_LABELS[load.shape][1] === 'Baskets' ? 'basket' : 'row';
