import type { RuleSet } from '../../rules/rule-set.js';
import { computeSideLengths, formatSide } from '../../rules/sides.js';

export interface RocPoint {
  /** The index of the shortest rule at this point. */
  rule: number;
  text: string;
  /** The number of rules that the point represents. */
  rules: number;
  truePositives: number;
  falsePositives: number;
}

/** The rules with one consequent, by their true and false positives. */
export interface RocSpace {
  consequent: string;
  rules: number;
  positives: number;
  negatives: number;
  /** Every rule belongs to one point. Above `MAX_POINTS`, nearby points are merged. */
  points: RocPoint[];
  /** The ROC convex hull, by ascending false positives: the rules that are optimal at some cost ratio. */
  hull: RocPoint[];
  /** The point of the selected rule, if it has this consequent. */
  selected?: RocPoint;
}

const MAX_POINTS = 1200;

/** Groups rule indexes by the text of their consequent. */
export function groupRulesByConsequent(rules: RuleSet): Map<string, number[]> {
  const byText = new Map<string, number[]>();
  const bySide = new Map<number, number[]>();
  const getGroup = (side: number) => byText.getOrInsert(formatSide(rules.sides, side), []);
  for (let rule = 0; rule < rules.size; rule++) bySide.getOrInsertComputed(rules.consequent[rule], getGroup).push(rule);
  return byText;
}

type UnlabelledPoint = Omit<RocPoint, 'text'>;

/** Returns the upper convex hull of `points` between (0, 0) and (`negatives`, `positives`), without those two. */
function computeUpperHull(points: readonly UnlabelledPoint[], positives: number, negatives: number): UnlabelledPoint[] {
  const sorted = points.toSorted((a, b) => a.falsePositives - b.falsePositives || a.truePositives - b.truePositives);
  const isClockwise = (a: UnlabelledPoint, b: UnlabelledPoint, c: UnlabelledPoint) =>
    (b.truePositives - a.truePositives) * (c.falsePositives - a.falsePositives) >
    (c.truePositives - a.truePositives) * (b.falsePositives - a.falsePositives);
  const origin = { rule: -1, rules: 0, falsePositives: 0, truePositives: 0 };
  const hull = [origin];
  for (const point of [...sorted, { ...origin, falsePositives: negatives, truePositives: positives }]) {
    while (hull.length > 1 && !isClockwise(hull[hull.length - 2], hull[hull.length - 1], point)) hull.pop();
    hull.push(point);
  }
  return hull.slice(1, -1);
}

/** Computes the ROC space of `members`, the indexes of the rules with `consequent`. */
export function computeRocSpace(
  rules: RuleSet,
  consequent: string,
  members: readonly number[],
  selectedRule?: number,
): RocSpace {
  const positives = rules.nb(members[0]);
  const negatives = rules.n - positives;
  const lengths = computeSideLengths(rules.sides);
  const getLength = ({ rule }: UnlabelledPoint) => lengths[rules.antecedent[rule]];
  const createPoint = (rule: number): UnlabelledPoint => {
    return { rule, rules: 1, truePositives: rules.nab[rule], falsePositives: rules.na(rule) - rules.nab[rule] };
  };
  const mergeByCell = <Entry>(
    entries: readonly Entry[],
    toPoint: (entry: Entry) => UnlabelledPoint,
    cellWidth = 1,
    cellHeight = 1,
  ): UnlabelledPoint[] => {
    const cells = new Map<number, UnlabelledPoint>();
    for (const entry of entries) {
      const point = toPoint(entry);
      const cell =
        Math.floor(point.falsePositives / cellWidth) * (positives + 1) + Math.floor(point.truePositives / cellHeight);
      const existing = cells.get(cell);
      if (!existing) cells.set(cell, { ...point });
      else
        Object.assign(existing, getLength(point) < getLength(existing) ? point : {}, {
          rules: existing.rules + point.rules,
        });
    }
    return [...cells.values()];
  };
  const exactPoints = mergeByCell(members, createPoint);
  const maxFalsePositives = exactPoints.reduce((max, point) => Math.max(max, point.falsePositives), 0);
  let points = exactPoints;
  for (let cells = 160; points.length > MAX_POINTS; cells *= 0.7) {
    points = mergeByCell(
      exactPoints,
      (point) => point,
      Math.max(1, maxFalsePositives / cells),
      Math.max(1, positives / cells),
    );
  }
  const addText = (point: UnlabelledPoint): RocPoint => ({ ...point, text: rules.text(point.rule) });
  return {
    consequent,
    rules: members.length,
    positives,
    negatives,
    points: points.map(addText),
    hull: computeUpperHull(exactPoints, positives, negatives).map(addText),
    selected:
      selectedRule !== undefined && members.includes(selectedRule) ? addText(createPoint(selectedRule)) : undefined,
  };
}
