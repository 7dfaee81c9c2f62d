import { sortIntoBuckets } from '../core/counting-sort.js';
import { createDiagnostic, type Note } from '../core/diagnostics.js';
import { LimitError } from '../core/errors.js';
import { type RunOptions, reportProgress } from '../core/run.js';
import { formatPercent } from '../core/text.js';
import { IntList } from '../core/typed-arrays.js';
import { createConditionBitsets } from '../coverage/condition-bitsets.js';
import { countRowsInWord, createFullRowMask, NonzeroWordIndex, type RowBlock } from '../coverage/row-block.js';
import type { Dataset } from '../data/dataset.js';
import { compactWithoutBoxes } from '../rules/compact.js';
import type { RuleSet } from '../rules/rule-set.js';
import { formatSide, getSideLength, groupSides, readSideIds, type Sides } from '../rules/sides.js';

/** A rule is selected only with at least MIN_GAIN and, unless it is the first, at least MIN_NEW_ROWS. */
const MIN_GAIN = 0.01;
const MIN_NEW_ROWS = 2;
const MAX_BITS = 2 ** 33;
const MAX_NOTES = 12;

/** The rows of one class that no selected rule covers yet. */
class UncoveredRows {
  private readonly ids = new IntList();
  private readonly sides: Sides;
  private readonly blocks: readonly RowBlock[];
  private readonly masks: { rowMask: Int32Array; wordIndex: NonzeroWordIndex }[];

  constructor(sides: Sides, blocks: readonly RowBlock[], consequent: number) {
    this.sides = sides;
    this.blocks = blocks;
    const { values, length } = readSideIds(sides, consequent, this.ids);
    this.masks = blocks.map((block) => {
      const { bits, wordCount } = block;
      const rowMask = createFullRowMask(block);
      for (const id of values.subarray(0, length)) {
        for (let word = 0; word < wordCount; word++) rowMask[word] &= bits[id * wordCount + word];
      }
      return { rowMask, wordIndex: new NonzeroWordIndex(block, rowMask) };
    });
  }

  /** Returns the number of uncovered rows that match `side`. With `markCovered`, also removes them. */
  countMatches(side: number, markCovered: boolean): number {
    const { values, length } = readSideIds(this.sides, side, this.ids);
    let count = 0;
    for (let block = 0; block < this.blocks.length; block++) {
      const { bits, wordCount } = this.blocks[block];
      const { rowMask, wordIndex } = this.masks[block];
      const candidateWords = wordIndex.findWords(this.ids);
      for (let index = 0; index < candidateWords.length; index++) {
        const word = candidateWords[index];
        let rows = rowMask[word];
        for (let position = 0; position < length && rows !== 0; position++)
          rows &= bits[values[position] * wordCount + word];
        if (rows === 0) continue;
        count += countRowsInWord(this.blocks[block], word, rows);
        if (markCovered) rowMask[word] &= ~rows;
      }
    }
    return count;
  }
}

export interface Cover {
  /** Indexes of the selected rules, by class and then in selection order. */
  ruleIndexes: number[];
  /** For each selected rule, the number of rows of its class that it was the first to cover. */
  newRows: number[];
  notes: Note[];
}

/** Greedily selects among `classRules`, which share one consequent. */
async function coverClass(
  rules: RuleSet,
  classRules: Int32Array,
  uncoveredRows: UncoveredRows,
  runOptions: RunOptions,
): Promise<[rule: number, newRows: number][]> {
  const { sides, antecedent, nab, n } = rules;
  const positiveCount = rules.nb(classRules[0]);
  const negativeCount = Math.max(1, n - positiveCount);
  // Gains are scaled to integers. They never increase, so a rule's previous gain is an upper bound.
  const computeGain = (rule: number, newRows: number) =>
    newRows * negativeCount - (rules.na(rule) - nab[rule]) * positiveCount;
  const minGain = MIN_GAIN * positiveCount * negativeCount;
  const members = classRules.filter((rule) => computeGain(rule, nab[rule]) >= minGain);
  const gainBounds = new Float64Array(members.length).map((_, index) =>
    computeGain(members[index], nab[members[index]]),
  );
  const isPreferred = (rule: number, other: number): boolean =>
    (rules.na(other) - nab[other] - (rules.na(rule) - nab[rule]) ||
      getSideLength(sides, antecedent[other]) - getSideLength(sides, antecedent[rule]) ||
      nab[rule] - nab[other] ||
      (rules.text(rule) < rules.text(other) ? 1 : -1)) > 0;

  const selected: [number, number][] = [];
  for (let uncoveredCount = positiveCount; uncoveredCount > 0;) {
    let best = -1;
    let bestGain = minGain;
    // Starting at the highest bound raises bestGain early, which avoids most recounts.
    const start = gainBounds.reduce((maxIndex, bound, index) => (bound > gainBounds[maxIndex] ? index : maxIndex), 0);
    for (let step = 0; step < members.length; step++) {
      const index = (start + step) % members.length;
      const rule = members[index];
      if (gainBounds[index] < bestGain || computeGain(rule, uncoveredCount) < bestGain) continue;
      if (selected.length > 0) {
        const newRows = uncoveredRows.countMatches(antecedent[rule], false);
        gainBounds[index] = newRows < MIN_NEW_ROWS ? -Infinity : computeGain(rule, newRows);
        if (index % 64 === 0)
          await reportProgress(runOptions, 'Covering', positiveCount - uncoveredCount, positiveCount);
      }
      if (gainBounds[index] > bestGain || (gainBounds[index] === bestGain && (best < 0 || isPreferred(rule, best)))) {
        [best, bestGain] = [rule, gainBounds[index]];
      }
    }
    const newRows = best < 0 ? 0 : uncoveredRows.countMatches(antecedent[best], true);
    if (newRows === 0) break;
    selected.push([best, newRows]);
    uncoveredCount -= newRows;
  }
  return selected;
}

/**
 * Selects a covering list for each consequent by repeatedly taking the rule with the maximum gain: the fraction of the
 * class that it newly covers, minus its false-positive rate. `data` must be the rows that the rules were counted on.
 */
export async function selectCoveringRules(inputRules: RuleSet, data: Dataset, runOptions: RunOptions): Promise<Cover> {
  const rules = compactWithoutBoxes(inputRules);
  const { sides, consequent } = rules;
  if (sides.conditions.length * data.size > MAX_BITS) {
    throw new LimitError(
      'cover-too-large',
      '{@cover} cannot index {conditionCount|distinct condition} on {rowCount|row}. Increase {@minSupport} or decrease {@modalities}.',
      { conditionCount: sides.conditions.length, rowCount: data.size },
    );
  }
  const blocks = [...createConditionBitsets(sides.conditions, data).iterateBlocks()];
  const { groupByMember, groupCount } = groupSides(sides, consequent);
  const { order, starts } = sortIntoBuckets(groupByMember, groupCount);
  const cover: Cover = { ruleIndexes: [], newRows: [], notes: [] };
  for (let group = 0; group < groupCount; group++) {
    const members = order.subarray(starts[group], starts[group + 1]);
    const side = consequent[members[0]];
    const selected = await coverClass(rules, members, new UncoveredRows(sides, blocks, side), runOptions);
    for (const [rule, newRows] of selected) {
      cover.ruleIndexes.push(rule);
      cover.newRows.push(newRows);
    }
    if (groupCount > MAX_NOTES) continue;
    const coveredCount = selected.reduce((sum, [, newRows]) => sum + newRows, 0);
    const template =
      'The list for {name} has {ruleCount|rule} and covers {coveredCount} of its {rowCount|row} ({percent}).';
    cover.notes.push(
      createDiagnostic('class-cover', template, {
        name: formatSide(sides, side),
        ruleCount: selected.length,
        coveredCount,
        rowCount: sides.count[side],
        percent: { literal: formatPercent(coveredCount / (sides.count[side] || 1)) },
      }),
    );
  }
  return cover;
}
