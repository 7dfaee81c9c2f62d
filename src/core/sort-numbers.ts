import { sortIntoBuckets } from './counting-sort.js';
import { gatherValues } from './typed-arrays.js';

/** From this length on, `presortValues` saves time. */
const MIN_PRESORT_LENGTH = 4096;

/** Orders `values` by equal-width bins. The built-in sort is several times faster on nearly sorted input. */
function presortValues(values: Float64Array): Float64Array {
  let [min, max] = [Infinity, -Infinity];
  for (let index = 0; index < values.length; index++) {
    min = Math.min(min, values[index]);
    max = Math.max(max, values[index]);
  }
  const lastBin = values.length >> 1;
  const bins = new Int32Array(values.length);
  // When the range is 0 or overflows, the fraction can be NaN, which is stored as bin 0.
  for (let index = 0; index < values.length; index++) bins[index] = lastBin * ((values[index] - min) / (max - min));
  return gatherValues(values, sortIntoBuckets(bins, lastBin + 1).order);
}

/** Returns the entries of `values` that are not NaN, in ascending order and with -0 converted to 0. */
export function sortPresentValues(values: Float64Array): Float64Array {
  const presentValues = new Float64Array(values.length);
  let length = 0;
  for (let index = 0; index < values.length; index++) {
    if (!Number.isNaN(values[index])) presentValues[length++] = values[index] + 0;
  }
  const unsortedValues = presentValues.subarray(0, length);
  return (length < MIN_PRESORT_LENGTH ? unsortedValues : presortValues(unsortedValues)).sort();
}
