// The rules of a model, and the wording of its figures.
import type { ModelResult } from '../../io/report/result.js';
import { listModelTerms } from '../../models/model-terms.js';

export { BASELINE_NAMES, describeShortfall, describeValidation, listMetrics } from '../../models/describe-metrics.js';
export { createWeightFormatter, rankItemRules } from '../../models/model-terms.js';

/** A model of items can have more rules than a table can display. */
const MAX_ITEM_RULES = 500;

export const getModelTerms = ({ model }: ModelResult, _params: null) => listModelTerms(model, MAX_ITEM_RULES);
