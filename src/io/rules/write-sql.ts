import { pluralize } from '../../core/text.js';
import type { Condition } from '../../data/condition.js';
import { stripNegation } from '../../data/condition.js';
import { getConditionIds } from '../../rules/sides.js';
import { formatSetLabel, quoteName } from './labels.js';
import { computeNumberColumns, iterateBatchRanges, type OutputTable } from './output-table.js';
import { ConditionFormatter } from './sql-conditions.js';
import { DIALECTS } from './sql-dialects.js';
import { listRowPredicates, rejectAddedItems } from './sql-rows.js';
import { formatTableModelSql } from './write-model-sql.js';
import type { WriteOptions } from './write-options.js';

const isItemCondition = (condition: Condition) => stripNegation(condition).kind === 'item';

/** Yields one query per rule, which selects the rows that satisfy its antecedent and tests its consequent. */
export async function* encodeSql(table: OutputTable, options: WriteOptions): AsyncIterable<string> {
  const { sqlTable = 'data', sqlDialect = 'standard' } = options;
  const { header, sides, sideColumns } = table;
  const dialect = DIALECTS[sqlDialect];
  const tableName = sqlTable.split('.').map(dialect.quoteIdentifier).join('.');
  const hasItems = sides.conditions.some(isItemCondition);
  const { target, reading, steps, model } = header.info;
  // A model scores every row, as `predict` does.
  const isTableModel = model !== undefined && model.kind !== 'items';
  rejectAddedItems(sides.conditions, header.info);
  const rowPredicates = isTableModel ? [] : listRowPredicates(header.info, dialect, tableName);
  const formatter = new ConditionFormatter(dialect, tableName, reading, rowPredicates);
  const predicates = sides.conditions.map((condition) => formatter.formatCondition(condition));
  const labels = sides.conditions.map((condition) => formatSetLabel(condition, header.labels));
  // A row with no target value is not counted in `na`.
  const targetTests = target === undefined || hasItems ? [] : [formatter.formatHasValue(target)];
  const formatComment = (text: string) => `-- ${text.replaceAll('${', '$ {')}\n`;

  yield formatComment(`Rulescope format ${header.rulescope}: ${pluralize(header.size, 'rule')} in ${sqlDialect} SQL.`);
  yield formatComment(
    `The table has one row for each ${hasItems ? 'item of a basket, in columns id and item' : 'record'}.`,
  );
  if (sides.conditions.some(({ kind }) => kind === 'dates'))
    yield formatComment('A column of dates must have a date or timestamp type, or hold ISO 8601 text, in UTC.');
  for (const { name, unit } of reading?.columns ?? [])
    if (unit) yield formatComment(`The column ${quoteName(name)} must hold plain numbers, in ${quoteName(unit)}.`);
  if (!isTableModel && steps?.weight !== undefined)
    yield formatComment(`na is the sum of ${quoteName(steps.weight)} over the selected rows.`);
  if (isTableModel && steps?.filter?.length)
    yield formatComment(`The table must hold only the rows that pass: ${steps.filter.map(quoteName).join(', ')}.`);
  if (!header.info.complete) yield formatComment('This result is partial: a limit stopped the search.');
  for (const note of header.info.notes) yield formatComment(quoteName(note));
  if (isTableModel) {
    yield formatTableModelSql(table, model, { dialect, tableName, predicates });
    return;
  }

  const basketColumns = ['id', ...(steps?.weight === undefined ? [] : [steps.weight])];
  const selectList = hasItems ? `DISTINCT ${basketColumns.map(dialect.quoteIdentifier).join(', ')}` : '*';
  for await (const [start, end] of iterateBatchRanges(header.size, 2048, options)) {
    const numbers = computeNumberColumns(table, start, end).map(({ name, values }) => ({
      name: /^\w+$/.test(name) ? name : quoteName(name),
      values,
    }));
    let chunk = '';
    for (let rule = start; rule < end; rule++) {
      const ids = sideColumns.map(({ values }) => getConditionIds(sides, values[rule]));
      const [antecedentSql, consequentSql] = ids.map(
        (side) => side.map((id) => predicates[id]).join(' AND ') || '1 = 1',
      );
      const [antecedent, consequent] = ids.map((side) => side.map((id) => labels[id]).join(', '));
      chunk += `\n${formatComment(`Rule ${rule + 1}: {${antecedent}} => {${consequent}}`)}`;
      chunk += formatComment(numbers.map(({ name, values }) => `${name} = ${values[rule - start]}`).join(', '));
      chunk += `SELECT ${selectList}, CASE WHEN ${consequentSql} THEN 1 ELSE 0 END AS rule_holds FROM ${tableName}\nWHERE ${[antecedentSql, ...targetTests, ...rowPredicates].join(' AND ')};\n`;
    }
    yield chunk;
  }
}
