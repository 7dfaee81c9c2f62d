import { createArgumentError, validateOptions } from '../core/options.js';
import type { WritableRules } from '../io/rules/write.js';
import {
  checkItemsetOutput,
  checkRuleOutput,
  type WriteOptions,
  type WriteRunOptions,
  writeSpecs,
} from '../io/rules/write-options.js';
import type { WorkbookContext } from '../io/workbook/blocks.js';
import { Itemsets } from '../rules/itemsets.js';
import { assertRuleSet } from '../rules/rule-set.js';
import { assertPath } from './file-error.js';
import { updateHeaderFile } from './header-file.js';
import { rejectOverwrite } from './input-guard.js';
import { writeFileAtomic } from './write-file-atomic.js';

/** Writes rules, or those of an analysis, atomically, in the format that the extension of `path` denotes. */
export async function writeRules(
  input: WritableRules,
  path: string,
  options: WriteOptions = {},
  context?: WorkbookContext,
): Promise<void> {
  const rules = Object(input).ruleSet ?? input;
  assertRuleSet(rules);
  assertPath('path', path);
  const format = checkRuleOutput(path, validateOptions(options, writeSpecs));
  rejectOverwrite(path, [rules]);
  const { encodeHeaderLine, encodeRules } = await import('../io/rules/write.js');
  await writeFileAtomic(path, encodeRules(input, format, options, context), options.signal);
  const lacksHeader = rules.size === 0 && !rules.info.model && (format === 'csv' || format === 'jsonl');
  await updateHeaderFile(path, lacksHeader ? encodeHeaderLine(rules) : undefined);
}

/** Writes `itemsets` atomically, in the format that the extension of `path` denotes. */
export async function writeItemsets(
  itemsets: Itemsets,
  path: string,
  options: WriteRunOptions = {},
  context?: WorkbookContext,
): Promise<void> {
  if (!(itemsets instanceof Itemsets)) throw createArgumentError('itemsets', 'the result of mineItemsets()', itemsets);
  assertPath('path', path);
  const format = checkItemsetOutput(path, validateOptions(options, writeSpecs));
  rejectOverwrite(path);
  const { encodeItemsets } = await import('../io/rules/write.js');
  await writeFileAtomic(path, encodeItemsets(itemsets, format, options, context), options.signal);
  await updateHeaderFile(path);
}
