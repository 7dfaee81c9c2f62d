import { conditionText } from '../../data/condition.js';
import type { ContingencyTables } from '../../measures/measure.js';
import { joinSubtrees } from '../../mining/association/itemset-tree.js';
import { getMaxRules } from '../../mining/association/min-count.js';
import { generateRules } from '../../mining/association/rule-generation.js';
import { ContingencyTablesBuilder } from '../../rules/contingency-tables.js';
import { packRules, unpackRules } from '../../rules/packed-rules.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { takeTables } from '../../study/scoring/table-sampling.js';
import { toAsciiJson } from '../lines.js';
import { gatherTrees, iterateSlices, type KeyedMessage, type Task } from '../messages.js';
import { selectBestRules } from './best-rules.js';
import { createGroupLimitError } from './mine.js';
import { unpackItemAppearance } from './plan.js';

const MAX_RULES_PER_MESSAGE = 2000;

/** Generates the rules of one group's itemsets. Their condition ids are ranks. */
async function generateGroupRules(task: Task): Promise<RuleSet> {
  const { key, messages, plan, settings } = task;
  const { n, minCount, info, counts, groupStarts } = plan;
  const request = {
    items: counts.map((_, rank) => rank),
    appearance: unpackItemAppearance(plan),
    budget: getMaxRules(settings),
    firstRank: groupStarts[key],
    ...{ minCount, info },
  };
  const rules = await generateRules(joinSubtrees(n, plan, await gatherTrees(messages)), request, settings);
  if (!rules) throw createGroupLimitError(task, 'rules');
  return rules;
}

/** Yields a group's rules as JSON arrays, which Spark expands into output rows. */
export async function* emitRuleRows(task: Task): AsyncGenerator<[key: number, json: string]> {
  const rules = await generateGroupRules(task);
  const { n, antecedent, consequent, nab } = rules;
  const { parent, condition, conditions } = rules.sides;
  const labels: string[] = [];
  const serializeSide = (side: number): string => {
    labels[condition[side]] ??= toAsciiJson(conditionText(conditions[condition[side]]));
    return parent[side] === 0 ? labels[condition[side]] : `${serializeSide(parent[side])},${labels[condition[side]]}`;
  };
  for (const [start, end] of iterateSlices(rules.size, MAX_RULES_PER_MESSAGE)) {
    const rows: string[] = [];
    for (let rule = start; rule < end; rule++) {
      const counts = `"n":${n},"na":${rules.na(rule)},"nb":${rules.nb(rule)},"nab":${nab[rule]}`;
      rows.push(`{"a":[${serializeSide(antecedent[rule])}],"b":[${serializeSide(consequent[rule])}],${counts}}`);
    }
    yield [task.key, `[${rows.join()}]`];
  }
}

const BEST_KEY = -1;
/** When this many `best` messages are pending, they are reduced to one. */
const MAX_PENDING_MESSAGES = 32;

function* createTableMessages(key: number, { size, na, nb, nab, weight }: ContingencyTables): Generator<KeyedMessage> {
  for (const [start, end] of iterateSlices(size)) {
    const counts = { na: na.subarray(start, end), nb: nb.subarray(start, end), nab: nab.subarray(start, end) };
    yield [key, { kind: 'tables', ...counts, weight: Array.from(weight.subarray(start, end)) }];
  }
}

/** Yields a group's best rules and its contingency tables, keyed so that equal tables reach the same task. */
export async function* summarizeGroup(task: Task): AsyncGenerator<KeyedMessage> {
  const rules = await generateGroupRules(task);
  if (rules.size === 0) return;
  yield [BEST_KEY, { kind: 'best', rules: packRules(rules, selectBestRules(rules, task.settings)) }];
  const tables = rules.getTables();
  const buckets = Array.from(task.plan.groupStarts, (): number[] => []);
  for (let table = 0; table < tables.size; table++) {
    buckets[(tables.na[table] + tables.nb[table] + tables.nab[table]) % buckets.length].push(table);
  }
  for (const [key, bucket] of buckets.entries()) yield* createTableMessages(key, takeTables(tables, bucket));
}

/** Merges equal tables, and reduces the best rules of all groups to one message. */
export async function* mergeSummaries({ key, messages, plan, settings }: Task): AsyncGenerator<KeyedMessage> {
  const tables = new ContingencyTablesBuilder();
  let pending: Int32Array[] = [];
  const reducePending = () => {
    const rules = unpackRules(pending, plan);
    return packRules(rules, selectBestRules(rules, settings));
  };
  for await (const message of messages) {
    if (message.kind === 'tables') tables.addAll(message);
    if (message.kind === 'best' && pending.push(message.rules) === MAX_PENDING_MESSAGES) pending = [reducePending()];
  }
  if (key === BEST_KEY) yield [key, { kind: 'best', rules: reducePending() }];
  yield* createTableMessages(key, tables.build(plan.n));
}
