import { createArgumentError, validateOptions } from '../../core/options.js';
import { toJson } from '../../core/text.js';
import { resolveMeasures } from '../../measures/options.js';
import type { Itemsets } from '../../rules/itemsets.js';
import { isModel } from '../../rules/model.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { assertRuleSet, RuleSetBuilder } from '../../rules/rule-set.js';
import type { Study } from '../../study/study.js';
import type { Recommendations } from '../../summary/recommendations.js';
import type { WorkbookContext } from '../workbook/blocks.js';
import { createItemsetTable, createRuleTable, type OutputTable } from './output-table.js';
import {
  checkSqlOptions,
  type ItemsetFormat,
  RULE_FORMATS,
  type RuleFormat,
  type WriteOptions,
  type WriteRunOptions,
  writeSpecs,
} from './write-options.js';

type FileChunks = AsyncIterable<Uint8Array | string>;

const ENCODERS: Record<
  Exclude<RuleFormat, 'xlsx'>,
  () => Promise<(table: OutputTable, options: WriteOptions) => FileChunks>
> = {
  csv: async () => (await import('./write-lines.js')).encodeCsv,
  jsonl: async () => (await import('./write-lines.js')).encodeJsonLines,
  parquet: async () => (await import('./write-parquet.js')).encodeParquet,
  arrow: async () => (await import('./write-arrow.js')).createArrowEncoder('arrow'),
  arrows: async () => (await import('./write-arrow.js')).createArrowEncoder('arrows'),
  pmml: async () => (await import('./write-pmml.js')).encodePmml,
  sql: async () => (await import('./write-sql.js')).encodeSql,
};

const DEFAULT_MEASURES = ['support', 'confidence', 'lift'];

/** Rules, or an analysis, which stands for the rules that it studied. A workbook also has its summary. */
export type WritableRules = RuleSet | (Study & Recommendations & { ruleSet: RuleSet });

/** Returns a model without rules with one that always holds and has no weight, so that a row can hold its intercept. */
function addPlaceholder({ n, info, extras }: RuleSet): RuleSet {
  const builder = new RuleSetBuilder();
  const { sides } = builder;
  const isKnown = sides.internCondition({ kind: 'interval', column: info.target ?? 'item', lower: null, upper: null });
  builder.add(sides.addSide([], n), sides.addSide([isKnown], n), n);
  return builder.build(n, info, Object.fromEntries(Object.keys(extras).map((name) => [name, new Float64Array(1)])));
}

/** Yields the content of a rule file in `format`, in chunks. */
export async function* encodeRules(
  input: WritableRules,
  format: RuleFormat,
  options: WriteOptions = {},
  context: WorkbookContext = {},
): FileChunks {
  const analysis = 'ruleSet' in Object(input) ? (input as Exclude<WritableRules, RuleSet>) : undefined;
  const rules = analysis?.ruleSet ?? input;
  assertRuleSet(rules);
  if (!RULE_FORMATS.includes(format)) throw createArgumentError('format', `one of ${RULE_FORMATS.join(', ')}`, format);
  const validatedOptions = validateOptions(options, writeSpecs);
  checkSqlOptions(validatedOptions, format);
  if (format === 'sql' && isModel(rules) && rules.info.model.kind === 'items')
    return yield* (await import('./write-item-model-sql.js')).encodeItemModelSql(rules, validatedOptions);
  const measures = resolveMeasures(validatedOptions.measures ?? DEFAULT_MEASURES);
  if (format === 'xlsx')
    return yield* (await import('../workbook/rule-workbook.js')).encodeRuleWorkbook(rules, measures, analysis, context);
  const encode = await ENCODERS[format]();
  if (isModel(rules) && rules.size === 0 && (format === 'csv' || format === 'jsonl')) {
    const table = createRuleTable(addPlaceholder(rules), measures);
    return yield* encode({ ...table, header: { ...table.header, placeholder: true } }, validatedOptions);
  }
  yield* encode(createRuleTable(rules, measures), validatedOptions);
}

/** Yields the content of an itemset file in `format`, in chunks. */
export async function* encodeItemsets(
  itemsets: Itemsets,
  format: ItemsetFormat,
  options: WriteRunOptions = {},
  context: WorkbookContext = {},
): FileChunks {
  if (format === 'xlsx')
    return yield* (await import('../workbook/rule-workbook.js')).encodeItemsetWorkbook(itemsets, context);
  const encode = await ENCODERS[format]();
  yield* encode(createItemsetTable(itemsets), validateOptions(options, {}));
}

/** Returns the file header of `rules` as one line of JSON. */
export const encodeHeaderLine = (rules: RuleSet): string => `${toJson(createRuleTable(rules, []).header)}\n`;
