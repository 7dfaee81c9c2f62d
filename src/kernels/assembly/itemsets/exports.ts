// The exports that `mining/association` calls. The two entry files compile this code with and without row weights.
export { allocateInts } from '../shared/stack';
export { searchClosed } from './closed';
export { searchFrequent } from './frequent';
export { allocateProblem, allocateRelatedItems, resetTree, workDone } from './problem';
