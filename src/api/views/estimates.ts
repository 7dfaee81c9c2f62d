export { formatEstimate, getEstimate, getRowNoun } from '../../summary/format-estimate.js';
