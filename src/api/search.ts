import type { RunOptions } from '../core/run.js';
import type { Dataset } from '../data/dataset.js';
import type { RuleSet } from '../rules/rule-set.js';
import type { ItemFilterOptions, SelectionOptions } from '../selection/options.js';
import type { StageSettings } from './settings.js';
import { addStepResults, resolveValueSettings } from './steps.js';

/** The part of a selection that a search applies or prunes by, with the run options. */
type SearchConstraints = ItemFilterOptions & Omit<SelectionOptions, 'why'> & RunOptions;

/** Splits off the holdout of `stages`, calls `search` on the training rows, and selects among the rules found. */
export async function runSearch(
  data: Dataset,
  target: string | undefined,
  { selection, holdout, run: runOptions }: StageSettings,
  search: (trainingData: Dataset, constraints: SearchConstraints) => Promise<RuleSet>,
): Promise<RuleSet> {
  const { itemFilters, pruning, cover, ranking, why } = selection;
  const usesValues = (await resolveValueSettings(selection, data)) !== undefined;
  // A cover chooses among all the rules, so the search must not stop at the top ones. Nor can it bound their values.
  const limits = usesValues ? { where: undefined } : cover ? { cover } : ranking;
  const constraints = { ...itemFilters, ...pruning, ...limits, ...runOptions };
  if (!(pruning || cover || ranking || holdout) && why === undefined) {
    return addStepResults(await search(data, constraints), data, runOptions);
  }

  const { dropUnlabelledRows, splitRows } = await import('../validation/holdout-split.js');
  const split = holdout && splitRows(data, holdout.fraction, target, holdout.seed);
  const trainingData = split?.training ?? data;
  const results = await search(trainingData, constraints);
  const rules = usesValues ? await addStepResults(results, trainingData, runOptions) : results;
  const { runSelection } = await import('../selection/pipeline.js');
  const selected = await runSelection(split ? rules.mergeInfo({ notes: split.notes }) : rules, selection, runOptions, {
    data: cover || why !== undefined ? dropUnlabelledRows(trainingData, target).data : undefined,
    holdout: split && {
      recountRules: async (selected) =>
        (await (await import('../coverage/count-rules.js')).countRules(selected, split.heldOut, runOptions)).rules,
      describeAccuracy: async (selected) =>
        (await import('../models/predict-classes.js')).describeHoldoutAccuracy(selected, split.heldOut, runOptions),
    },
    isSearchResult: true,
  });
  return usesValues ? selected : addStepResults(selected, trainingData, runOptions);
}
