import { createDiagnostic, type Note } from '../../core/diagnostics.js';
import { conditionText } from '../../data/condition.js';
import type { Transactions } from '../../data/dataset.js';
import { createAddedItemTest } from '../../data/steps/added-items.js';

/** Removes the context and category items that preparation added. They cannot be suggested, and a category would reveal a hidden item. */
export function dropAddedItems(input: Transactions): { baskets: Transactions; notes: Note[] } {
  const names = input.steps ? input.conditions.map(conditionText) : [];
  const isAdded = names.map(createAddedItemTest(input.steps));
  if (!isAdded.includes(true)) return { baskets: input, notes: [] };
  const offsets = new Int32Array(input.size + 1);
  for (let row = 0; row < input.size; row++) {
    offsets[row + 1] = offsets[row];
    for (let index = input.offsets[row]; index < input.offsets[row + 1]; index++)
      if (!isAdded[input.items[index]]) offsets[row + 1]++;
  }
  const note = createDiagnostic(
    'added-items-unused',
    'A model of the next item uses no context or category items: {names:3}.',
    {
      names: names.filter((_, item) => isAdded[item]),
    },
  );
  return { baskets: { ...input, offsets, items: input.items.filter((item) => !isAdded[item]) }, notes: [note] };
}
