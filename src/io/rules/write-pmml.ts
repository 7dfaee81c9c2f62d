import { UsageError } from '../../core/errors.js';
import { escapeCodeUnit, escapeXml, toJson } from '../../core/text.js';
import { version } from '../../core/version.js';
import { type Condition, conditionText } from '../../data/condition.js';
import { getConditionIds } from '../../rules/sides.js';
import { formatSetLabel, type LabelStyle } from './labels.js';
import { computeNumberColumns, iterateBatchRanges, type OutputTable } from './output-table.js';
import type { WriteRunOptions } from './write-options.js';

const BATCH_SIZE = 2048;
const ATTRIBUTE_COLUMNS = ['n', 'support', 'confidence', 'lift'];

const formatExtension = (name: string, value: string) =>
  `<Extension extender="rulescope" name="${escapeXml(name)}" value="${escapeXml(value)}"/>`;

/** Assigns ids from 1 to dictionary entries, in order of first use. */
class IdAllocator {
  readonly entries: number[] = [];
  readonly ids: Int32Array;

  constructor(entryCount: number) {
    this.ids = new Int32Array(entryCount);
  }

  assignId(entry: number): void {
    this.ids[entry] ||= this.entries.push(entry);
  }
}

/** Returns an `Item` whose value is the condition's text, with the exact label in an extension if that is ambiguous. */
function formatItem(condition: Condition, id: number, style: LabelStyle): string {
  const [text, label] = [conditionText(condition), formatSetLabel(condition, style === 'items' ? 'conditions' : style)];
  const prefix = `<Item id="${id}" value="${escapeXml(text)}"`;
  return condition.kind === 'item' && label === text
    ? `${prefix}/>\n`
    : `${prefix}>${formatExtension('condition', label)}</Item>\n`;
}

/** Yields `table` as a PMML 4.4 association model. */
export async function* encodePmml(table: OutputTable, runOptions: WriteRunOptions): AsyncIterable<string> {
  const { header, sides } = table;
  const { n, size } = header;
  if (header.info.kind === 'interval') {
    throw new UsageError(
      'pmml-interval-rules',
      'PMML holds association rules only. Write interval rules and subgroups to .csv, .jsonl, .parquet or .sql.',
    );
  }
  const [antecedent, consequent] = table.sideColumns.map(({ values }) => values);
  const itemsets = new IdAllocator(sides.parent.length);
  const items = new IdAllocator(sides.conditions.length);
  for (let rule = 0; rule < size; rule++) {
    itemsets.assignId(antecedent[rule]);
    itemsets.assignId(consequent[rule]);
  }
  for (const side of itemsets.entries) for (const id of getConditionIds(sides, side)) items.assignId(id);

  const computeConfidence = (rule: number) => table.getSupportCount(rule) / sides.count[antecedent[rule]] || 0;
  let [minSupport, minConfidence] = size > 0 ? [1, 1] : [0, 0];
  for (let rule = 0; rule < size; rule++) {
    minSupport = Math.min(minSupport, table.getSupportCount(rule) / n);
    minConfidence = Math.min(minConfidence, computeConfidence(rule));
  }

  yield `<?xml version="1.0" encoding="UTF-8"?>
<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4">
<Header>
${formatExtension('header', toJson(header).replace(/[^ -~]/g, escapeCodeUnit))}
<Application name="Rulescope" version="${version}"/>
</Header>
<DataDictionary numberOfFields="2">
<DataField name="transaction" optype="categorical" dataType="string"/>
<DataField name="item" optype="categorical" dataType="string"/>
</DataDictionary>
<AssociationModel functionName="associationRules" numberOfTransactions="${n}" minimumSupport="${minSupport}" \
minimumConfidence="${minConfidence}" numberOfItems="${items.entries.length}" numberOfItemsets="${itemsets.entries.length}" \
numberOfRules="${size}">
<MiningSchema>
<MiningField name="transaction" usageType="group"/>
<MiningField name="item" usageType="active"/>
</MiningSchema>
`;
  yield items.entries.map((id, index) => formatItem(sides.conditions[id], index + 1, header.labels)).join('');

  for await (const [start, end] of iterateBatchRanges(itemsets.entries.length, BATCH_SIZE, runOptions)) {
    let chunk = '';
    for (const side of itemsets.entries.slice(start, end)) {
      const ids = getConditionIds(sides, side);
      chunk += `<Itemset id="${itemsets.ids[side]}" numberOfItems="${ids.length}" support="${sides.count[side] / n}">`;
      for (const id of ids) chunk += `<ItemRef itemRef="${items.ids[id]}"/>`;
      chunk += '</Itemset>\n';
    }
    yield chunk;
  }

  for await (const [start, end] of iterateBatchRanges(size, BATCH_SIZE, runOptions)) {
    const numbers = computeNumberColumns(table, start, end)
      .filter(({ name }, column) => column >= table.numberNames.length || !ATTRIBUTE_COLUMNS.includes(name))
      .map(({ name, values }) => ({ opening: `<Extension name="${escapeXml(name)}" value="`, values }));
    let chunk = '';
    for (let rule = start; rule < end; rule++) {
      const [a, b, nab] = [antecedent[rule], consequent[rule], table.getSupportCount(rule)];
      const lift = (nab * n) / (sides.count[a] * sides.count[b]) || 0;
      chunk += `<AssociationRule support="${nab / n}" confidence="${computeConfidence(rule)}" lift="${lift}" `;
      chunk += `antecedent="${itemsets.ids[a]}" consequent="${itemsets.ids[b]}">`;
      for (const { opening, values } of numbers) chunk += `${opening}${values[rule - start]}"/>`;
      chunk += '</AssociationRule>\n';
    }
    yield chunk;
  }
  yield '</AssociationModel>\n</PMML>\n';
}
