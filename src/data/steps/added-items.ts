import { normalizeLabel } from '../names.js';
import type { AppliedSteps } from './options.js';

/** Returns a test of whether `steps` added an item as context or as a category. Such an item is never suggested. */
export function createAddedItemTest({ item = [], derive = [], taxonomy = [], level }: AppliedSteps = {}) {
  const prefixes = [...item.slice(1), ...derive].map((column) => `${column}=`);
  const categories = new Set(level === undefined ? taxonomy.map(([, parent]) => normalizeLabel(parent)) : []);
  return (name: string): boolean => categories.has(name) || prefixes.some((prefix) => name.startsWith(prefix));
}
