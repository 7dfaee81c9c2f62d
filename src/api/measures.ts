// The measure catalogue, for front ends.
export { formatRewardsSentence, listMeasureProperties, NOTATION, paperMeasures } from '../measures/catalogue.js';
export { createCountsOption, createMeasureListOption, resolveMeasures } from '../measures/options.js';
export { formatScore, measureValues } from '../measures/score.js';
