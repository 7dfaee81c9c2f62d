// The option specs and text formatters that a front end needs to read inputs and present results.
export { conditionText } from '../data/condition.js';
export { formatLoadSummary } from '../io/load-report.js';
export { inputSpecs } from '../io/options.js';
export { reportSpecs } from '../io/report/options.js';
export {
  checkItemsetOutput,
  checkRuleOutput,
  getRowFormat,
  getRuleFormat,
  RULE_FORMATS,
  writeSpecs,
} from '../io/rules/write-options.js';
export { formatScore } from '../measures/score.js';
export { getWeightColumns, isTableModel } from '../rules/model.js';

/** Loads the encoders of rule and itemset files. */
export const importRuleEncoders = () => import('../io/rules/write.js');

/** Loads the encoders of correlation matrices and graphs. */
export const importStudyEncoders = () => import('../io/study-export.js');
