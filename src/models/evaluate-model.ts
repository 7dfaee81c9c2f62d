import type { Note } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import type { RunOptions } from '../core/run.js';
import type { Dataset, Table } from '../data/dataset.js';
import { isTableModel, type Model } from '../rules/model.js';
import type { ItemModelInfo, ModelMetrics } from '../rules/model-info.js';

/** Throws InputError unless `data`, to which a model of a class or a number is applied, is a table. */
export function assertTable(data: Dataset): asserts data is Table {
  if (data.kind === 'table') return;
  throw new InputError('expected-table', 'The model scores the rows of a table, but the data was read as baskets.');
}

/** Returns the figures of `model` on `data`, each beside that of its baseline. */
export async function evaluateModel(
  model: Model,
  data: Dataset,
  runOptions: RunOptions,
): Promise<{ metrics: ModelMetrics; notes: Note[] }> {
  if (isTableModel(model)) {
    assertTable(data);
    return (await import('./table/evaluate-table.js')).evaluateTableModel(model, data, runOptions);
  }
  if (data.kind === 'table') {
    const template = 'The model suggests items, but the data was read as a table. Give {@shape=basket}.';
    throw new InputError('expected-baskets', template);
  }
  const { evaluateItemModel } = await import('./items/evaluate-items.js');
  return { metrics: await evaluateItemModel(model as Model<ItemModelInfo>, data, runOptions), notes: [] };
}
