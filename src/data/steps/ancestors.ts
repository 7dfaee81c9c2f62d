import { type Condition, conditionText } from '../condition.js';
import type { Transactions } from '../dataset.js';

/** Returns, by item id, the ids of the items that it implies by definition, or undefined if `data` has no hierarchy. */
export function listAncestorIds({ conditions, ancestors }: Pick<Transactions, 'conditions' | 'ancestors'>) {
  if (!ancestors?.size) return undefined;
  const getKey = (condition: Condition) =>
    condition.kind === 'not' ? `-${conditionText(condition.condition)}` : `+${conditionText(condition)}`;
  const idByKey = new Map(conditions.map((condition, id) => [getKey(condition), id]));
  const ancestorIds = conditions.map((): number[] => []);
  const addImplication = (premise: string, conclusion: string): void => {
    const [id, ancestorId] = [idByKey.get(premise), idByKey.get(conclusion)];
    if (id !== undefined && ancestorId !== undefined) ancestorIds[id].push(ancestorId);
  };
  for (const [item, names] of ancestors) {
    for (const name of names) {
      addImplication(`+${item}`, `+${name}`);
      addImplication(`-${name}`, `-${item}`);
    }
  }
  return ancestorIds;
}
