import { isTableModel } from '../../api/output.js';
import { describeValidation } from '../../api/views/model.js';
import type { Model } from '../../rules/model.js';
import type { ItemModelInfo, ModelValidation } from '../../rules/model-info.js';
import { formatItemModel } from './item-model.js';
import { joinParagraphs } from './layout.js';
import { formatMetrics } from './metrics.js';
import { formatScorecard } from './scorecard.js';

function formatValidation(validation: ModelValidation | undefined): string[] {
  if (!validation) return ['The model was not validated. Run evaluate on rows that it was not fitted on.'];
  return formatMetrics(validation.metrics, `${describeValidation(validation)}:`);
}

/** Formats how `model` scores a row, then its validated figures. `maxRuleCount` limits the listed rules. */
export function formatModel(model: Model, maxRuleCount: number | undefined): string {
  const paragraphs = isTableModel(model)
    ? formatScorecard(model, maxRuleCount)
    : formatItemModel(model as Model<ItemModelInfo>, maxRuleCount);
  return joinParagraphs([...paragraphs, formatValidation(model.info.model.validation)]);
}
