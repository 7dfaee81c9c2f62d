import { type Note, publishNotes } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import { checkApplicability, checkSupport, pickOptions, validateOptions } from '../core/options.js';
import { type RunOptions, runSpecs } from '../core/run.js';
import type { Dataset, Transactions } from '../data/dataset.js';
import { findTargetName } from '../data/target.js';
import { toTransactions } from '../data/to-transactions.js';
import { type ShapeOptions, shapeSpecs } from '../io/inference/shape-options.js';
import type { DataInput } from '../io/inference/to-dataset.js';
import { mineRules } from '../mining/association/mine-rules.js';
import {
  type AssociationOptions,
  associationSpecs,
  type ItemsetOptions,
  itemsetSpecs,
} from '../mining/association/options.js';
import { type ClassOptions, classSpecs } from '../mining/class-options.js';
import type { Itemsets } from '../rules/itemsets.js';
import type { RuleSet } from '../rules/rule-set.js';
import type { SelectionOptions } from '../selection/options.js';
import { type Lazy, loadDataset } from './input.js';
import { runSearch } from './search.js';
import { type HoldoutOptions, postSearchSpecs, resolveStages, type StageSettings } from './settings.js';

type AssociationSettings = AssociationOptions & ClassOptions;

export interface MineOptions extends ShapeOptions, AssociationSettings, SelectionOptions, HoldoutOptions, RunOptions {}

export interface MineItemsetsOptions extends ShapeOptions, ItemsetOptions, RunOptions {}

export const associationSearchSpecs = { ...associationSpecs, ...classSpecs };
export const mineSpecs = { ...shapeSpecs, ...associationSearchSpecs, ...postSearchSpecs, ...runSpecs };
export const mineSpecGroups = {
  Mining: { ...associationSearchSpecs, itemsets: itemsetSpecs.itemsets },
  Selection: postSearchSpecs,
};
const mineItemsetsSpecs = { ...shapeSpecs, ...itemsetSpecs, ...runSpecs };

/** Converts `data` to the miner's input: bins numeric columns, and adds negated items. */
export async function prepareTransactions(
  data: Dataset,
  settings: AssociationSettings,
): Promise<{ transactions: Transactions; notes: Note[] }> {
  const { target, bins, negate } = settings;
  if (data.kind === 'transactions') checkApplicability(settings, associationSpecs, 'baskets');
  else if (data.columns.every(({ kind, name }) => kind !== 'numeric' || name === target)) {
    checkApplicability(settings, associationSpecs, 'categoricalTable');
  }
  const { transactions, notes } = toTransactions(data, { target, bins });
  if (transactions.size === 0) {
    throw new InputError('no-rows-to-mine', 'There are no rows to mine. Check the data and its options.');
  }
  if (negate === undefined) return { transactions, notes };
  const { addNegatedItems } = await import('../mining/association/negated-items.js');
  return { transactions: addNegatedItems(transactions, negate, target), notes };
}

/** Returns `target` as the table `data` spells it. */
export function resolveTargetName(data: Dataset, target: string | undefined): string | undefined {
  return target === undefined || data.kind !== 'table' ? target : findTargetName(data, target);
}

/** Runs the association miner and the stages after it. */
export function searchAssociationRules(
  data: Dataset,
  search: AssociationSettings,
  stages: StageSettings,
): Promise<RuleSet> {
  const target = resolveTargetName(data, search.target);
  return runSearch(data, target, stages, async (trainingData, constraints) => {
    const settings = { ...search, target, ...constraints };
    const { transactions, notes } = await prepareTransactions(trainingData, settings);
    const { top } = settings;
    const rules =
      top === undefined
        ? await mineRules(transactions, settings)
        : await (await import('../mining/association/mine-top-rules.js')).mineTopRules(transactions, {
            ...settings,
            top,
          });
    return rules.mergeInfo({ load: trainingData.load, notes });
  });
}

/** Mines association rules from baskets or a table. The result is exact: every rule within the thresholds. */
export async function mine(input: Lazy<DataInput>, options: MineOptions = {}): Promise<RuleSet> {
  const validatedOptions = validateOptions(options, mineSpecs);
  const stages = await resolveStages(validatedOptions);
  const data = await loadDataset(input, stages.reading);
  return searchAssociationRules(data, pickOptions(validatedOptions, associationSearchSpecs), stages);
}

/** Mines frequent, closed or maximal itemsets. */
export async function mineItemsets(input: Lazy<DataInput>, options: MineItemsetsOptions = {}): Promise<Itemsets> {
  checkSupport(options, mineSpecs, mineItemsetsSpecs, 'itemsets');
  const validatedOptions = validateOptions(options, mineItemsetsSpecs);
  checkApplicability(validatedOptions, shapeSpecs, 'itemsets');
  const { itemsets: kind = 'frequent', ...search } = pickOptions(validatedOptions, itemsetSpecs);
  const { reading, run: runOptions } = await resolveStages(validatedOptions);
  const data = await loadDataset(input, reading);
  const { transactions, notes } = await prepareTransactions(data, search);
  const { findItemsets } = await import('../mining/association/mine-itemsets.js');
  const itemsets = await findItemsets(transactions, kind, { ...search, ...runOptions });
  Object.assign(itemsets.info, { load: data.load }, publishNotes([...notes, ...itemsets.info.diagnostics]));
  return itemsets;
}
