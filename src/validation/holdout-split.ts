import { sortIntoBuckets } from '../core/counting-sort.js';
import { createDiagnostic, type Note } from '../core/diagnostics.js';
import { UsageError } from '../core/errors.js';
import { type Fraction, floorCount, fractionToNumber } from '../core/fraction.js';
import { createRandom } from '../core/random.js';
import { listIndexes, sumValues } from '../core/typed-arrays.js';
import { findTableColumn } from '../coverage/bind-conditions.js';
import { type CategoricalColumn, type Dataset, takeRows } from '../data/dataset.js';
import { splitByTarget } from '../data/target.js';
import { getTotalWeight, sumWeights, type Weights } from '../data/weights.js';
import { computeRowKeys } from './row-keys.js';
import { selectOccurrences } from './select-occurrences.js';

/** Returns `data` without the rows whose `target` is missing, which are neither examples nor counter-examples. */
export function dropUnlabelledRows(data: Dataset, target: string | undefined): { data: Dataset; notes: Note[] } {
  const column = data.kind === 'table' && target !== undefined ? findTableColumn(data, target) : undefined;
  if (data.kind !== 'table' || !column) return { data, notes: [] };
  const { rows, notes } = splitByTarget(data, column.name);
  return rows ? { data: takeRows(data, rows), notes } : { data, notes: [] };
}

export interface HoldoutSplit {
  training: Dataset;
  heldOut: Dataset;
  notes: Note[];
}

/** Returns the held-out weight of each row: `fraction` of the occurrences of each class of `target`. */
function holdOutOccurrences(
  data: Dataset,
  fraction: Fraction,
  target: CategoricalColumn | undefined,
  seed: number,
): Int32Array {
  const { order, starts } = sortIntoBuckets(target?.codes ?? new Int32Array(data.size), target?.categories.length ?? 1);
  const random = createRandom(seed);
  const heldOutWeights = new Int32Array(data.size);
  let [count, heldOutCount] = [0, 0];
  for (let stratum = 0; stratum + 1 < starts.length; stratum++) {
    const members = order.subarray(starts[stratum], starts[stratum + 1]);
    count += sumWeights(data.weights, members);
    // Rounding the running total keeps the overall fraction exact when classes are small.
    const selectedCount = floorCount(fraction, count) - heldOutCount;
    heldOutCount += selectedCount;
    const selectedWeights = selectOccurrences(members, data.weights, selectedCount, random);
    for (let index = 0; index < members.length; index++) heldOutWeights[members[index]] = selectedWeights[index];
  }
  return heldOutWeights;
}

/**
 * Returns the held-out weight of each row: all of it if its entry of `idKeys` is below `fraction`. Each part gets at
 * least one id. Throws UsageError if there is only one.
 */
function holdOutIds(idKeys: Float64Array, weights: Weights, fraction: Fraction): Int32Array {
  const minKey = idKeys.reduce((min, key) => Math.min(min, key), Infinity);
  const maxKey = idKeys.reduce((max, key) => Math.max(max, key), -Infinity);
  if (minKey === maxKey) {
    throw new UsageError(
      'single-id',
      '{@holdout} keeps the rows of one {@id} together, and all rows have the same one. Remove one of the two options.',
    );
  }
  const threshold = Math.min(fractionToNumber(fraction), maxKey);
  return new Int32Array(idKeys.length).map((_, row) =>
    idKeys[row] < threshold || idKeys[row] === minKey ? (weights?.[row] ?? 1) : 0,
  );
}

/**
 * Randomly holds out `fraction` of the rows, stratified by `target`, or of the ids if `data` has them. Unlabelled rows
 * are in neither part. The weight of a row is divided as its copies would be.
 */
export function splitRows(data: Dataset, fraction: Fraction, target: string | undefined, seed = 1): HoldoutSplit {
  const labels = data.kind === 'table' && target !== undefined ? splitByTarget(data, target) : undefined;
  const labelled = labels?.table ?? data;
  const { weights } = labelled;
  const idKeys = data.kind === 'table' && data.ids ? computeRowKeys(labelled, seed).idKeys : undefined;
  const heldOutWeights = idKeys
    ? holdOutIds(idKeys, weights, fraction)
    : holdOutOccurrences(labelled, fraction, labels?.target, seed);
  const [count, heldOutCount] = [getTotalWeight(labelled), sumValues(heldOutWeights)];
  const trainingWeights = heldOutWeights.map((weight, index) => (weights ? weights[index] : 1) - weight);
  const rows = labels?.rows ?? listIndexes(data.size);
  const takePart = (partWeights: Int32Array): Dataset => ({
    ...takeRows(
      data,
      rows.filter((_, index) => partWeights[index] > 0),
    ),
    ...(weights && { weights: partWeights.filter((weight) => weight > 0) }),
  });
  const rowCount = labels?.rows
    ? createDiagnostic('labelled-row-count', '{count|labelled row}', { count })
    : createDiagnostic('row-count', '{count|row}', { count });
  if (heldOutCount === 0) {
    throw new UsageError('empty-holdout', '{@holdout=$fraction} of {rowCount} is less than one row. Increase it.', {
      fraction: typeof fraction === 'number' ? fraction : { literal: fraction },
      rowCount,
    });
  }
  const note = createDiagnostic(
    'holdout-split',
    'Held out {heldOutCount} of {rowCount} ({sampling}, seed {seed}). The rules were mined on the rest.',
    {
      heldOutCount,
      rowCount,
      sampling: { literal: idKeys ? 'whole ids at random' : labels ? 'stratified by class' : 'at random' },
      seed: { literal: String(seed) },
    },
  );
  return {
    training: takePart(trainingWeights),
    heldOut: takePart(heldOutWeights),
    notes: [...(labels?.notes ?? []), note],
  };
}
