// The formatters, catalogues and option specs that front ends render with. Nothing here computes a result.
export { conditionText } from '../../data/condition.js';
export { inputSpecs } from '../../io/options.js';
export { MIN_REPORT_ROWS } from '../../io/report/options.js';
export { correlationCsv } from '../../io/study-export.js';
export { formatCsvLine } from '../../io/tabular/csv-line.js';
export { allMeasures, formatRewardsSentence, listMeasureProperties, NOTATION } from '../../measures/catalogue.js';
export { formatScore } from '../../measures/score.js';
export { DEFAULT_RANKING_MEASURE, itemFilterSpecs, selectionSpecs, VALUE_EXTRA } from '../../selection/options.js';
export { CHARACTERISTIC_LABELS } from '../../study/distribution/characteristics.js';
export { DEFAULT_TAU, METHOD_NAMES, sampleSpecs, studySpecs } from '../../study/options.js';
export { formatHeldOutCounts } from '../../study/ranking/displayed-rule.js';

/** The measures that every list of rules displays. */
export const BASIC_MEASURES = ['support', 'confidence', 'lift'] as const;

/** Marks a sort key of the rule table as the name of an extra value, not a measure id. */
export const EXTRA_PREFIX = 'extra:';
