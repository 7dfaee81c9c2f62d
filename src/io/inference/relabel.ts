// Renames, merges and removes the labels of a dataset after all of its rows are read.
import type { Diagnostic } from '../../core/diagnostics.js';
import { type Condition, conditionText } from '../../data/condition.js';
import type { CategoricalColumn, Spellings, Transactions } from '../../data/dataset.js';
import { foldLabel } from '../../data/names.js';
import { TransactionsBuilder } from '../../data/transactions-builder.js';

/** The new label of each label, or undefined to remove it. Equal labels are merged. */
type Labels = readonly (string | undefined)[];

function assignCodes(labels: Labels): { texts: string[]; codes: number[] } {
  const codeByText = new Map<string, number>();
  const codes = labels.map((text) => (text === undefined ? -1 : codeByText.getOrInsert(text, codeByText.size)));
  return { texts: [...codeByText.keys()], codes };
}

/** Returns `data` with item `i` named `labels[i]`. A condition other than an item can only be kept or removed. */
export function relabelItems(data: Transactions, labels: Labels): Transactions {
  const { texts, codes } = assignCodes(labels);
  const conditions = new Array<Condition>(texts.length);
  data.conditions.forEach((condition, item) => {
    if (codes[item] < 0) return;
    conditions[codes[item]] = condition.kind === 'item' ? { kind: 'item', name: texts[codes[item]] } : condition;
  });
  const builder = new TransactionsBuilder(data.size, data.items.length);
  for (let basket = 0; basket < data.size; basket++) {
    for (let index = data.offsets[basket]; index < data.offsets[basket + 1]; index++)
      if (codes[data.items[index]] >= 0) builder.add(codes[data.items[index]]);
    builder.endBasket();
  }
  return { ...data, ...builder.build(conditions) };
}

/** Returns `column` with category `i` named `labels[i]`. The cells of a removed category are missing. */
export function relabelCategories(column: CategoricalColumn, labels: Labels): CategoricalColumn {
  const { texts, codes: newCodes } = assignCodes(labels);
  const codes = new Int32Array(column.codes);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) codes[row] = newCodes[codes[row]];
  return { ...column, categories: texts, codes };
}

/** Pairs of a spelling and the label that it is merged into. */
export type Variants = [spelling: string, label: string][];

/** Codes whose case carries meaning: short ones such as `hEd` or `mW`, genotypes such as `Aa`, and tokens such as `x7Qk`. */
const CASE_SENSITIVE_CODE = /^(?=\w{2,4}$|\w*\d\w*$)\w*[a-z]\d*[A-Z]|^(?:Aa|Bb|Cc|Dd|Ee|Mm|Rr|Ss|Tt)+$/;

/**
 * Finds the `texts` that differ only in letter case or spacing. Of each group, the label is the spelling that is most
 * frequent in `codes`, and on a tie the first. A group that has a case-sensitive code is not merged.
 */
export function findVariants(texts: readonly string[], codes: ArrayLike<number>): Variants {
  return findVariantsByCount(texts, () => {
    const counts = new Int32Array(texts.length);
    for (let index = 0; index < codes.length; index++) if (codes[index] >= 0) counts[codes[index]]++;
    return counts;
  });
}

/** Like `findVariants`. `getCounts` returns the frequency of each text, and is called only if there are variants. */
export function findVariantsByCount(texts: readonly string[], getCounts: () => ArrayLike<number>): Variants {
  const bestCodes = new Map<string, number>();
  const keys = texts.map(foldLabel);
  if (keys.every((key, code) => key === texts[code])) return [];
  for (let code = 0; code < keys.length; code++) bestCodes.getOrInsert(keys[code], code);
  if (bestCodes.size === texts.length) return [];
  const counts = getCounts();
  const getBestCode = (code: number) => bestCodes.get(keys[code]) ?? code;
  for (let code = 0; code < keys.length; code++)
    if (counts[code] > counts[getBestCode(code)]) bestCodes.set(keys[code], code);
  for (const [code, text] of texts.entries()) if (CASE_SENSITIVE_CODE.test(text)) bestCodes.delete(keys[code]);
  return texts.flatMap(
    (text, code): Variants => (getBestCode(code) === code ? [] : [[text, texts[getBestCode(code)]]]),
  );
}

function mergeVariants(texts: readonly string[], variants: Variants): string[] {
  const labelBySpelling = new Map(variants);
  return texts.map((text) => labelBySpelling.get(text) ?? text);
}

/** Returns the spellings of the input after the labels of `spellings` are replaced as in `variants`. */
export function composeSpellings(spellings: Spellings = [], variants: Variants): Spellings {
  const labelBySpelling = new Map(variants);
  const replaced = spellings.map(([spelling, label]) => [spelling, labelBySpelling.get(label) ?? label] as const);
  return [...replaced, ...variants].filter(([spelling, label]) => spelling !== label);
}

export function mergeCategories(column: CategoricalColumn, variants: Variants): CategoricalColumn {
  if (variants.length === 0) return column;
  const merged = relabelCategories(column, mergeVariants(column.categories, variants));
  return { ...merged, spellings: composeSpellings(column.spellings, variants) };
}

export function mergeItems(data: Transactions, variants: Variants): Transactions {
  if (variants.length === 0) return data;
  const merged = relabelItems(data, mergeVariants(data.conditions.map(conditionText), variants));
  return { ...merged, spellings: composeSpellings(data.spellings, variants) };
}

export function createVariantNotes(variants: Variants, areMerged: boolean): Diagnostic[] {
  if (variants.length === 0) return [];
  const params = { count: variants.length, variant: variants[0][0], example: variants[0][1] };
  const template = areMerged
    ? 'Merged {count|label} by letter case or spacing, such as {variant} into {example}. {@keepCase} keeps them apart.'
    : 'Found {count|pair} of labels that differ only in letter case or spacing, such as {example} and {variant}. {@foldCase} merges them.';
  return [{ code: areMerged ? 'labels-folded' : 'label-case-variants', template, params }];
}
