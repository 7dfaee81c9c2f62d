import { defineStringOption, type OptionSpecs } from '../core/options.js';

export interface ClassOptions {
  /** The column that rules predict. Rows with no value there are excluded. */
  target?: string;
  /** The one class to predict. Default: each class in turn. */
  positive?: string | number | boolean;
}

export const classSpecs: OptionSpecs<ClassOptions> = {
  target: defineStringOption('the column that rules predict', 'COL'),
  positive: { ...defineStringOption('the one class to predict (default: each in turn)', 'VALUE'), requires: 'target' },
};
