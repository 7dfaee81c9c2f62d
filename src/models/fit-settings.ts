import type { ValidationSettings } from '../validation/cross-validation.js';

export interface FitSettings extends ValidationSettings {
  /** The maximum number of conditions in all antecedents together. Default: validation chooses. */
  maxConditions?: number;
}
