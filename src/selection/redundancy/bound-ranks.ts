import { type Condition, getConditionKey } from '../../data/condition.js';
import { type NumericRange, toNumericRange } from '../../data/numeric-range.js';
import { assignDenseRanks } from './confidence.js';

/**
 * Each condition as ranks on the consecutive coordinates of one axis. A higher rank is a looser bound, so a condition
 * contains another of its axis if all its ranks are at least as high.
 */
export interface BoundRanks {
  coordinateCount: number;
  /** The first coordinate of each condition. It identifies the axis. */
  firstCoordinate: Int32Array;
  /** The ranks of condition `id` are `ranks.subarray(starts[id], starts[id + 1])`. */
  starts: Int32Array;
  ranks: Int32Array;
}

function getAxisName(condition: Condition): string {
  if (condition.kind === 'equals' || condition.kind === 'set') return `categories ${condition.column}`;
  const isRange = condition.kind === 'interval' || condition.kind === 'dates';
  return isRange ? `${condition.kind} ${condition.column}` : `key ${getConditionKey(condition)}`;
}

/** Returns the ranks of the lower bounds, and those of the upper bounds. */
function rankRanges(ranges: readonly NumericRange[]): Int32Array[] {
  return (['lower', 'upper'] as const).map((end) => {
    const sign = end === 'upper' ? 1 : -1;
    const isClosed = ranges.map((range) => Number(!range[`${end}Open`]));
    const ranks = new Int32Array(ranges.length);
    // The difference of equal infinities is NaN, which `||` treats as a tie.
    assignDenseRanks(
      ranks,
      [...ranks.keys()],
      (a, b) => sign * (ranges[a][end] - ranges[b][end]) || isClosed[a] - isClosed[b],
    );
    return ranks;
  });
}

/** Returns, for each coordinate of an axis, the rank of each of its `members`. */
function rankAxis(members: readonly Condition[]): Int32Array[] {
  if (!members.some(({ kind }) => kind === 'set')) {
    // Distinct points contain only themselves.
    const toRange = (condition: Condition, index: number) =>
      condition.kind === 'interval' || condition.kind === 'dates'
        ? toNumericRange(condition)
        : { lower: index, upper: index };
    return rankRanges(members.map(toRange));
  }
  const valueLists = members.map((member) =>
    member.kind === 'set' ? member.values : member.kind === 'equals' ? [member.value] : [],
  );
  const isMemberByValue = new Map<string, Int32Array>();
  valueLists.forEach((values, index) => {
    for (const value of values)
      isMemberByValue.getOrInsertComputed(value, () => new Int32Array(members.length))[index] = 1;
  });
  return [...isMemberByValue.values()];
}

export function rankBounds(conditions: readonly Condition[]): BoundRanks {
  const axes = Array.from(Map.groupBy(conditions.keys(), (id) => getAxisName(conditions[id])).values(), (ids) => ({
    ids,
    coordinates: rankAxis(ids.map((id) => conditions[id])),
  }));
  const starts = new Int32Array(conditions.length + 1);
  for (const { ids, coordinates } of axes) for (const id of ids) starts[id + 1] = coordinates.length;
  for (let id = 0; id < conditions.length; id++) starts[id + 1] += starts[id];
  const firstCoordinate = new Int32Array(conditions.length);
  const ranks = new Int32Array(starts[conditions.length]);
  let coordinateCount = 0;
  for (const { ids, coordinates } of axes) {
    ids.forEach((id, index) => {
      firstCoordinate[id] = coordinateCount;
      for (const [offset, memberRanks] of coordinates.entries()) ranks[starts[id] + offset] = memberRanks[index];
    });
    coordinateCount += coordinates.length;
  }
  return { coordinateCount, firstCoordinate, starts, ranks };
}

/** Whether condition `outer` holds wherever `inner` does. */
export function containsCondition(
  { firstCoordinate, starts, ranks }: BoundRanks,
  outer: number,
  inner: number,
): boolean {
  if (firstCoordinate[outer] !== firstCoordinate[inner]) return false;
  return ranks
    .subarray(starts[outer], starts[outer + 1])
    .every((rank, offset) => rank >= ranks[starts[inner] + offset]);
}
