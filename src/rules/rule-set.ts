import { type Annotated, type Note, publishNotes } from '../core/diagnostics.js';
import { UsageError } from '../core/errors.js';
import { type RunOptions, reportProgress } from '../core/run.js';
import { checkIndex, gatherValues, IntList } from '../core/typed-arrays.js';
import { type Condition, conditionText } from '../data/condition.js';
import type { LoadReport } from '../data/dataset.js';
import type { Reading } from '../data/reading.js';
import type { AppliedSteps } from '../data/steps/options.js';
import type { ContingencyTables, Counts } from '../measures/measure.js';
import { ContingencyTablesBuilder } from './contingency-tables.js';
import type { ModelInfo, ModelMetrics } from './model-info.js';
import { formatRuleText, formatSide, getConditions, type Sides, SidesBuilder } from './sides.js';

/** One rule as an object. */
export interface Rule extends Counts {
  antecedent: Condition[];
  consequent: Condition[];
  /** For an interval rule, the closed box of which `antecedent` is the short form. */
  box?: Condition[];
  /** The display text, such as `butter and eggs → milk`. */
  text: string;
  /** `nab / n`. */
  support: number;
  /** `nab / na`. */
  confidence: number;
  /** The confidence divided by the consequent's support. */
  lift: number;
}

/** One rule as a flat object. Its sides are text, such as `butter and eggs`, and its extra values are further keys. */
export interface RuleRecord extends Counts, Pick<Rule, 'support' | 'confidence' | 'lift'> {
  antecedent: string;
  consequent: string;
  [extra: string]: string | number;
}

const computeBasicMeasures = ({ n, na, nb, nab }: Counts) => ({
  support: nab / n,
  confidence: nab / na,
  lift: (n * nab) / (na * nb),
});

/** Metadata of a rule set. It is plain JSON, and rule files store it. */
export interface RuleSetInfo extends Annotated {
  kind: 'association' | 'interval';
  /** False if a limit ended the search early, so that rules may be missing. */
  complete: boolean;
  load?: LoadReport;
  /** How the data was read. `evaluate`, `predict` and the SQL export apply it. */
  reading?: Reading;
  /** The steps that prepared the data. `evaluate` and `predict` repeat them. */
  steps?: AppliedSteps;
  /** The effective thresholds by option name, whether explicit or automatic. */
  thresholds?: Record<string, number | string>;
  /** The column that the consequents test, for class rules. */
  target?: string;
  /** For a numeric target: whether high or low values were sought, and the mean of all rows. */
  numericTarget?: { direction: 'high' | 'low'; mean: number };
  /** The mean of the numeric target where no rule applies. It holds only for rules with this size and sum of `na`. */
  uncovered?: { mean: number; ruleCount: number; naSum: number };
  /** For interval rules, the columns searched, in order. */
  attributes?: string[];
  /** With `countClosed`: the numbers of closed rules, of those within the false-positive limit, and of relevant ones. */
  ruleCounts?: { closed: number; accurate: number; relevant: number };
  /** At index L, the natural logarithm of the number of possible rules with L antecedent conditions. */
  logSearchSpace?: number[];
  /** True if `n` was inferred from another tool's file, which does not state it. */
  nInferred?: boolean;
  /** Present if the rules are the terms of a model. */
  model?: ModelInfo;
  /** The figures of a model on the rows that `evaluate` counted it on. */
  metrics?: ModelMetrics;
}

/** Members to set in a `RuleSetInfo`, and notes to append. */
export type RuleSetInfoUpdate = Partial<Omit<RuleSetInfo, keyof Annotated>> & { notes?: readonly Note[] };

/** The columns of a rule set. Each array but those of `sides` has one entry per rule. */
export interface RuleColumns {
  n: number;
  sides: Sides;
  /** Indexes into `sides`. */
  antecedent: Int32Array;
  consequent: Int32Array;
  nab: Int32Array;
  /** For interval rules, the side that holds the closed box. */
  box?: Int32Array;
  /** Additional columns by name, such as adjusted p-values. `getExtraSpec` gives their schema. */
  extras?: Record<string, Float64Array>;
  info: RuleSetInfo;
}

/** The distinct contingency tables of a rule set, and the table index of each rule. */
export interface RuleTables extends ContingencyTables {
  tableByRule: Int32Array;
}

const RULES_PER_YIELD = 8192;

/** Rules from any source, in columnar storage. `Rule` objects are created on demand. */
export class RuleSet implements RuleColumns, Iterable<Rule> {
  readonly kind = 'rules';
  readonly n: number;
  readonly size: number;
  readonly sides: Sides;
  readonly antecedent: Int32Array;
  readonly consequent: Int32Array;
  readonly nab: Int32Array;
  readonly box?: Int32Array;
  readonly extras: Record<string, Float64Array>;
  readonly info: RuleSetInfo;
  #tables?: RuleTables;

  constructor(columns: RuleColumns) {
    this.n = columns.n;
    this.size = columns.nab.length;
    this.sides = columns.sides;
    this.antecedent = columns.antecedent;
    this.consequent = columns.consequent;
    this.nab = columns.nab;
    this.box = columns.box;
    this.extras = columns.extras ?? {};
    this.info = columns.info;
  }

  na(rule: number): number {
    return this.sides.count[this.antecedent[rule]];
  }

  nb(rule: number): number {
    return this.sides.count[this.consequent[rule]];
  }

  counts(rule: number): Counts {
    checkIndex(rule, this.size, 'rule');
    return { n: this.n, na: this.na(rule), nb: this.nb(rule), nab: this.nab[rule] };
  }

  /** Returns the display text of a rule, such as `butter and eggs → milk`. */
  text(rule: number): string {
    checkIndex(rule, this.size, 'rule');
    const getLabels = (side: number) => getConditions(this.sides, side).map(conditionText);
    return formatRuleText(getLabels(this.antecedent[rule]), getLabels(this.consequent[rule]));
  }

  rule(rule: number): Rule {
    const counts = this.counts(rule);
    return {
      text: this.text(rule),
      antecedent: getConditions(this.sides, this.antecedent[rule]),
      consequent: getConditions(this.sides, this.consequent[rule]),
      ...(this.box && { box: getConditions(this.sides, this.box[rule]) }),
      ...counts,
      ...computeBasicMeasures(counts),
    };
  }

  /** Returns a flat object for each rule, as `console.table` and plotting libraries take them. */
  toRecords(): RuleRecord[] {
    const extras = Object.entries(this.extras);
    return Array.from({ length: this.size }, (_, rule) => {
      const counts = this.counts(rule);
      const record: RuleRecord = {
        antecedent: formatSide(this.sides, this.antecedent[rule]),
        consequent: formatSide(this.sides, this.consequent[rule]),
        ...computeBasicMeasures(counts),
        ...counts,
      };
      for (const [name, values] of extras) record[name in record ? `extra_${name}` : name] = values[rule];
      return record;
    });
  }

  *[Symbol.iterator](): Iterator<Rule> {
    for (let rule = 0; rule < this.size; rule++) yield this.rule(rule);
  }

  /** Returns the rules at `indexes`, in that order. */
  take(indexes: ArrayLike<number>): RuleSet {
    for (let position = 0; position < indexes.length; position++) checkIndex(indexes[position], this.size, 'rule');
    const extras = Object.entries(this.extras).map(([name, values]) => [name, gatherValues(values, indexes)]);
    return new RuleSet({
      ...this,
      antecedent: gatherValues(this.antecedent, indexes),
      consequent: gatherValues(this.consequent, indexes),
      nab: gatherValues(this.nab, indexes),
      box: this.box && gatherValues(this.box, indexes),
      extras: Object.fromEntries(extras),
    });
  }

  /** Returns the rules whose index satisfies `predicate`. */
  filter(predicate: (rule: number) => boolean): RuleSet {
    const indexes = new Int32Array(this.size);
    let size = 0;
    for (let rule = 0; rule < this.size; rule++) if (predicate(rule)) indexes[size++] = rule;
    return size === this.size ? this : this.take(indexes.subarray(0, size));
  }

  /** Returns a copy with the given members of `info` replaced and `notes` appended. */
  mergeInfo({ notes = [], ...info }: RuleSetInfoUpdate): RuleSet {
    const copy = new RuleSet({
      ...this,
      info: { ...this.info, ...info, ...publishNotes([...this.info.diagnostics, ...notes]) },
    });
    copy.#tables = this.#tables;
    return copy;
  }

  /** Returns the distinct contingency tables, which are computed once. All scoring uses them. */
  getTables(): RuleTables {
    for (const _ of this.#tabulate());
    return this.#tables as RuleTables;
  }

  /** Like `getTables`, but reports progress and can be aborted. */
  async computeTables(runOptions: RunOptions): Promise<RuleTables> {
    for (const done of this.#tabulate())
      await reportProgress(runOptions, 'Grouping rules by their counts', done, this.size);
    return this.getTables();
  }

  *#tabulate(): Generator<number> {
    if (this.#tables) return;
    const builder = new ContingencyTablesBuilder(this.size);
    const tableByRule = new Int32Array(this.size);
    for (let start = 0; start < this.size; start += RULES_PER_YIELD) {
      tableByRule.set(builder.addRules(this, start, Math.min(start + RULES_PER_YIELD, this.size)), start);
      yield start;
    }
    this.#tables ??= { ...builder.build(this.n), tableByRule };
  }
}

/** Throws UsageError unless `rules` is a RuleSet. `read` can also return a data set. */
export function assertRuleSet(rules: unknown): asserts rules is RuleSet {
  if (rules instanceof RuleSet) return;
  throw new UsageError(
    'not-a-rule-set',
    'The first argument must be rules: a rule file, or what mine() or intervals() returns.',
  );
}

/** Builds a RuleSet incrementally. Create each side with `sides`, then call `add`. */
export class RuleSetBuilder {
  readonly sides = new SidesBuilder();
  private readonly antecedent = new IntList();
  private readonly consequent = new IntList();
  private readonly nab = new IntList();
  private readonly box = new IntList();

  get size(): number {
    return this.nab.length;
  }

  /** Appends a rule. Pass `box` for every rule or for none. */
  add(antecedent: number, consequent: number, nab: number, box?: number): void {
    this.antecedent.push(antecedent);
    this.consequent.push(consequent);
    this.nab.push(nab);
    if (box !== undefined) this.box.push(box);
  }

  build(n: number, info: RuleSetInfo, extras?: Record<string, Float64Array>): RuleSet {
    return new RuleSet({
      n,
      sides: this.sides.build(),
      antecedent: this.antecedent.view(),
      consequent: this.consequent.view(),
      nab: this.nab.view(),
      box: this.box.length > 0 ? this.box.view() : undefined,
      extras,
      info,
    });
  }
}
