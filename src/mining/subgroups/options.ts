import { defineBooleanOption, defineChoiceOption, type OptionSpecs } from '../../core/options.js';
import type { TargetTypeOptions } from '../../data/numeric-target.js';

export interface SubgroupOptions extends TargetTypeOptions {
  /** Forbids two-sided intervals in the default subgroups. */
  oneSided?: boolean;
}

export const subgroupSpecs: OptionSpecs<SubgroupOptions> = {
  targetType: {
    ...defineChoiceOption('what the target holds (default: numeric for over 10 distinct numbers)', [
      'class',
      'numeric',
    ]),
    requires: 'target',
  },
  direction: {
    ...defineChoiceOption('seek high or low values of a numeric target (default: high)', ['high', 'low']),
    requires: 'target',
  },
  oneSided: {
    ...defineBooleanOption('forbid two-sided intervals in subgroups'),
    requires: 'target',
    notFor: ['exactListing'],
  },
};
