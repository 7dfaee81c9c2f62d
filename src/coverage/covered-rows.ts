import { IntList } from '../core/typed-arrays.js';
import type { Condition } from '../data/condition.js';
import type { Dataset } from '../data/dataset.js';
import { createConditionBitsets } from './condition-bitsets.js';

/** Returns the ascending indexes of the rows of `data` that meet all of `conditions`. */
export function listCoveredRows(conditions: readonly Condition[], data: Dataset): Int32Array {
  const rows = new IntList();
  for (const { start, size, wordCount, bits } of createConditionBitsets(conditions, data).iterateBlocks()) {
    for (let row = 0; row < size; row++) {
      let word = -1;
      for (let id = 0; id < conditions.length; id++) word &= bits[id * wordCount + (row >> 5)];
      if ((word >>> row) & 1) rows.push(start + row);
    }
  }
  return rows.view();
}
