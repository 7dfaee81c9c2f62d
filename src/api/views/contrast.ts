export { type ComparedSide, ContrastDescriber } from '../../contrast/describer.js';
