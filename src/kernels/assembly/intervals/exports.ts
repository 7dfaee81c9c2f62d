// The exports that `mining/intervals` calls. The three entry files compile this code for three memory layouts.
export { setRowWeight } from '../shared/weights';
export { countRowsByLevel, expandToRelevantBox } from './hill-climb';
export { setMaxConditionCount } from './length-limit';
export { buildIndex, getNegativeOffset } from './load';
export {
  allocateProblem,
  boundInfoPtr,
  boundRolesPtr,
  boxPtr,
  clearWeights,
  deferredNodesPtr,
  marginsPtr,
  maxLevelsPtr,
  minTpByFpPtr,
  resultBoxesPtr,
  resultCountsPtr,
} from './memory';
export * from './prefix-tree';
export { getColumnPtr } from './row-sets';
export * from './search';
export * from './sort';
