import { defineIntegerOption, defineStringOption, type OptionSpecs } from '../core/options.js';
import type { TargetTypeOptions } from '../data/numeric-target.js';
import { subgroupSpecs } from '../mining/subgroups/options.js';
import { parseDateSplit } from '../validation/date-split.js';

export interface ModelOptions extends Pick<TargetTypeOptions, 'targetType'> {
  /** The column to predict: a class or a number. Without it, the model suggests the next item of a basket. */
  target?: string;
  /** Of two classes, the one whose log-odds the score is. Default: the rarer. */
  positive?: string | number | boolean;
  /** The maximum number of conditions in the whole model. Validation chooses the size up to it. Default for a table: 120. */
  maxConditions?: number;
  /** Fits on the rows up to this date and tests on the later ones: `2024-06-30`, or `COLUMN=2024-06-30`. */
  testAfter?: string;
}

export const modelSpecs: OptionSpecs<ModelOptions> = {
  target: defineStringOption('the column to predict (default: the next item of a basket)', 'COL'),
  targetType: subgroupSpecs.targetType as OptionSpecs<ModelOptions>['targetType'],
  positive: {
    ...defineStringOption('of two classes, the one that the score is for (default: the rarer)', 'VALUE'),
    requires: 'target',
  },
  maxConditions: defineIntegerOption('the maximum number of conditions in the whole model (default for a table: 120)'),
  testAfter: {
    help: 'fit on the rows up to this date, and test on the later ones',
    placeholder: '[COL=]DATE',
    expects: 'a date such as 2024-06-30, or a column and a date such as Date=2024-06-30',
    parse: (value) => (typeof value === 'string' && parseDateSplit(value) ? value : undefined),
  },
};
