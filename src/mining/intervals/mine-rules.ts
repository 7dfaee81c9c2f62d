import type { Table } from '../../data/dataset.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { filterItems } from '../../selection/item-filters.js';
import { createSearchRequest, type IntervalSettings, type SearchRequest } from './search-request.js';

async function runDriver(request: SearchRequest, { countClosed = false, top, by }: IntervalSettings): Promise<RuleSet> {
  if (top !== undefined && !countClosed) {
    return (await import('./mine-top-rules.js')).mineTopIntervalRules(request, top, by);
  }
  if (countClosed || Object.values(request.thresholds).some((threshold) => threshold !== undefined)) {
    return (await import('./mine-all-rules.js')).mineAllRules(request, { countClosed });
  }
  return (await import('./mine-with-auto-thresholds.js')).mineWithAutoThresholds(request);
}

/** Mines relevant interval rules for the classes of the column `target`, and applies the item and length filters. */
export async function mineIntervalRules(table: Table, target: string, settings: IntervalSettings): Promise<RuleSet> {
  const request = createSearchRequest(table, target, settings);
  return filterItems(await runDriver(request, settings), request.itemFilters);
}
