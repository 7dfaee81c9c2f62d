import { pluralize } from '../core/text.js';
import type { LoadReport } from '../data/dataset.js';

const SHAPE_SUFFIXES = { basket: '', long: ', long form', onehot: ', one-hot', table: '', rules: '' };

/** Returns the first line of a load report, which its notes follow. */
export function formatLoadSummary({ format, shape, rows, items, columns }: LoadReport): string {
  const size =
    columns === undefined
      ? pluralize(rows, shape === 'rules' ? 'rule' : 'basket') +
        (items === undefined ? '' : ` with ${pluralize(items, 'item')}`)
      : `a table of ${pluralize(rows, 'row')} and ${pluralize(columns, 'column')}`;
  return `Read ${size} (${format}${SHAPE_SUFFIXES[shape]}).`;
}
