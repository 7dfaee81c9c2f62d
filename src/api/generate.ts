// The streaming form of `generate`, for front ends.
export { generateSpecs } from '../data/synthetic/generate-options.js';
export { QuestGenerator } from '../data/synthetic/quest-generator.js';
export { encodeGeneratedBaskets } from '../io/tabular/write-baskets.js';
