import type { Note } from '../core/diagnostics.js';
import { LimitError } from '../core/errors.js';
import { type RunOptions, reportProgress } from '../core/run.js';
import { gatherValues, IntList } from '../core/typed-arrays.js';
import { createConditionBitsets } from '../coverage/condition-bitsets.js';
import { createFullRowMask, NonzeroWordIndex, type RowBlock } from '../coverage/row-block.js';
import type { Dataset } from '../data/dataset.js';
import { findMeasure } from '../measures/catalogue.js';
import { compactAntecedents, compactWithoutBoxes } from '../rules/compact.js';
import { findTopRules, rankTables } from '../rules/ranking.js';
import type { RuleSet } from '../rules/rule-set.js';
import { readSideIds, type Sides } from '../rules/sides.js';
import { markRedundantSupersets } from '../selection/redundancy/subsets.js';
import { DEFAULT_PRECEDENCE_MEASURE, type PredictionOptions } from './options.js';

const MAX_MATCHES = 2 ** 28;
const RULES_PER_YIELD = 256;

/** For each row, `slotCount` entries: the indexes of its matching rules, best first, padded with -1. */
export interface RuleMatches {
  slotCount: number;
  rule: Int32Array;
  /** For each entry, the index of the suggested item in the rule's consequent. */
  consequentIndex: Int32Array;
  notes: Note[];
}

/** Applies rules, best first, to the rows of one block that have a free slot. */
class BlockMatcher {
  private readonly block: RowBlock;
  private readonly sides: Sides;
  private readonly matches: RuleMatches;
  private readonly unfilledRows: Int32Array;
  private readonly filledSlotCounts: Int32Array;
  /** For each item, a bitset of the rows that contain it or already have it as a suggestion. */
  private readonly excludedRows: Int32Array;
  private readonly wordIndex: NonzeroWordIndex;
  private readonly ids = new IntList();
  private readonly items = new IntList();
  unfilledCount: number;

  constructor(block: RowBlock, sides: Sides, matches: RuleMatches) {
    this.block = block;
    this.sides = sides;
    this.matches = matches;
    this.unfilledRows = createFullRowMask(block);
    this.wordIndex = new NonzeroWordIndex(block, this.unfilledRows);
    this.filledSlotCounts = new Int32Array(block.size);
    this.excludedRows = block.bits.slice();
    this.unfilledCount = block.size;
  }

  /** Fills one slot of each matching row per new consequent item, or one slot if `consequent` is empty. */
  applyRule(rule: number, antecedent: number, consequent: number): void {
    const { unfilledRows, excludedRows } = this;
    const { bits, wordCount } = this.block;
    const { values: ids, length } = readSideIds(this.sides, antecedent, this.ids);
    const items = readSideIds(this.sides, consequent, this.items);
    const candidateWords = this.wordIndex.findWords(this.ids);
    const singleItemOffset = items.length === 1 ? items.values[0] * wordCount : -1;
    for (let index = 0; index < candidateWords.length; index++) {
      const word = candidateWords[index];
      let rows =
        singleItemOffset < 0 ? unfilledRows[word] : unfilledRows[word] & ~excludedRows[singleItemOffset + word];
      for (let position = 0; position < length && rows !== 0; position++)
        rows &= bits[ids[position] * wordCount + word];
      if (rows === 0) continue;
      if (items.length === 0) this.recordMatches(word, rows, rule, 0);
      for (let consequentIndex = 0; consequentIndex < items.length; consequentIndex++) {
        const itemWord = items.values[items.length - 1 - consequentIndex] * wordCount + word;
        this.recordMatches(word, rows & unfilledRows[word] & ~excludedRows[itemWord], rule, consequentIndex);
        excludedRows[itemWord] |= rows;
      }
    }
  }

  private recordMatches(word: number, rows: number, rule: number, consequentIndex: number): void {
    const { matches, filledSlotCounts } = this;
    for (let remaining = rows; remaining !== 0; remaining &= remaining - 1) {
      const row = 32 * word + 31 - Math.clz32(remaining & -remaining);
      const slot = (this.block.start + row) * matches.slotCount + filledSlotCounts[row]++;
      matches.rule[slot] = rule;
      matches.consequentIndex[slot] = consequentIndex;
      if (filledSlotCounts[row] < matches.slotCount) continue;
      this.unfilledRows[word] &= ~(1 << row);
      this.unfilledCount--;
    }
  }
}

/**
 * Returns, for each row, the first of `inputRules` whose antecedent it matches. With `suggestionCount`, returns rules
 * for up to that many distinct consequent items that the row lacks.
 */
export async function findFirstMatches(
  inputRules: RuleSet,
  data: Dataset,
  suggestionCount: number | undefined,
  runOptions: RunOptions,
): Promise<RuleMatches> {
  const { sides, antecedent, consequent, size } = suggestionCount
    ? compactWithoutBoxes(inputRules)
    : compactAntecedents(inputRules);
  const slotCount = Math.max(1, Math.min(suggestionCount ?? 1, sides.conditions.length));
  if (slotCount * data.size > MAX_MATCHES) {
    throw new LimitError(
      'too-many-suggestions',
      '{slotCount|item} for each of {basketCount|basket} exceeds the limit of {limit} suggestions. Decrease {@top}.',
      { slotCount, basketCount: data.size, limit: MAX_MATCHES },
    );
  }
  const { iterateBlocks, notes } = createConditionBitsets(sides.conditions, data);
  const rule = new Int32Array(slotCount * data.size).fill(-1);
  const matches = { slotCount, rule, consequentIndex: new Int32Array(rule.length), notes };
  for (const block of iterateBlocks()) {
    const matcher = new BlockMatcher(block, sides, matches);
    for (let index = 0; index < size && matcher.unfilledCount > 0; index++) {
      matcher.applyRule(index, antecedent[index], consequent[index]);
      if (index % RULES_PER_YIELD === 0)
        await reportProgress(runOptions, 'Predicting', block.start + (block.size * index) / size, data.size);
    }
  }
  return matches;
}

/**
 * Returns `inputRules` best first, without those that can never be the first match: a rule with a subset of the
 * antecedent and the same consequent ranks at least as high.
 */
export async function sortByPrecedence(inputRules: RuleSet, options: PredictionOptions & RunOptions): Promise<RuleSet> {
  const measure = findMeasure(options.by ?? DEFAULT_PRECEDENCE_MEASURE);
  const tables = inputRules.getTables();
  const scores = gatherValues(
    rankTables(tables, measure).map((rank) => -rank),
    tables.tableByRule,
  );
  const isRedundant = new Uint8Array(inputRules.size);
  await markRedundantSupersets(inputRules, scores, isRedundant, options);
  const rules = inputRules.filter((rule) => !isRedundant[rule]);
  return rules.take(findTopRules(rules, measure, rules.size));
}
