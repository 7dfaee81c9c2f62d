// Restates the tests of `filter` as conditions on the columns of the input, which the SQL export repeats.
import type { Condition } from '../condition.js';

type Operator = '=' | '!=' | '<' | '<=' | '>' | '>=';

/** Returns the condition of a comparison with `number`, with `!=` read as `=`. */
export const createNumberCondition = (column: string, operator: Operator, number: number): Condition => ({
  kind: 'interval',
  column,
  lower: operator[0] === '<' ? null : number,
  upper: operator[0] === '>' ? null : number,
  ...(operator === '>' && { lowerOpen: true }),
  ...(operator === '<' && { upperOpen: true }),
});

const formatTime = (time: number): string =>
  new Date(time)
    .toISOString()
    .replace(/(?:T00:00:00)?\.000Z|Z/, '')
    .replace('T', ' ');

/** Returns the condition of a comparison with the period [`start`, `end`), with `!=` read as `=`. */
export const createPeriodCondition = (
  column: string,
  operator: Operator,
  [start, end]: [number, number],
): Condition => ({
  kind: 'dates',
  column,
  from: operator[0] === '<' ? null : formatTime(operator === '>' ? end : start),
  before: operator[0] === '>' ? null : formatTime(operator === '<' ? start : end),
});
