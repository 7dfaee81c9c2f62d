import { conditionText } from '../../data/condition.js';
import type { Spellings } from '../../data/dataset.js';
import { restrictReading } from '../../data/reading.js';
import { indexItemModel, SCORE_SCALE, scaleWeight } from '../../models/items/item-weights.js';
import type { Model } from '../../rules/model.js';
import { iterateBatchRanges } from './output-table.js';
import { DIALECTS, type Dialect } from './sql-dialects.js';
import type { WriteOptions } from './write-options.js';

const SUGGESTION_COUNT = 10;

/** Returns the expression that replaces each of `spellings` in the text `expression` with its label. */
function formatLabelSql(expression: string, spellings: Spellings, { quoteString }: Dialect): string {
  const branches = spellings.map(
    ([spelling, label]) => `\n    WHEN ${quoteString(spelling)} THEN ${quoteString(label)}`,
  );
  return branches.length === 0 ? expression : `CASE ${expression}${branches.join('')}\n    ELSE ${expression} END`;
}

/** Returns the rest of the query, after the model's two tables. It ranks items as `BasketScorer` does. */
function formatScoringSql({ sqlTable = 'data', sqlDialect = 'standard' }: WriteOptions, spellings: Spellings): string {
  const { quoteIdentifier, castToText } = DIALECTS[sqlDialect];
  const tableName = sqlTable.split('.').map(quoteIdentifier).join('.');
  const [id, item, rank] = ['id', 'item', 'rank'].map(quoteIdentifier);
  return `model_lines AS (
  SELECT DISTINCT d.${id} AS id, i.item_id
  FROM ${tableName} d LEFT JOIN model_items i ON i.item = ${formatLabelSql(castToText(`d.${item}`), spellings, DIALECTS[sqlDialect])}
),
-- The basket's own items, and the weights of its matching rules.
model_terms AS (
  SELECT id, item_id, 1 AS in_basket, 0 AS matched, 0 AS weight FROM model_lines
  UNION ALL
  SELECT l.id, r.consequent, 0, 1, r.weight FROM model_lines l JOIN model_rules r ON r.antecedent = l.item_id
),
model_baskets AS (
  SELECT id, MAX(matched) AS has_match, COUNT(DISTINCT item_id) AS item_count FROM model_terms GROUP BY id
),
-- Of the other items, only the first by intercept or by popularity can be suggested.
model_sums AS (
  SELECT id, item_id, SUM(weight) AS weight, MAX(weight) AS max_weight
  FROM (
    SELECT id, item_id, in_basket, weight FROM model_terms
    UNION ALL
    SELECT b.id, i.item_id, 0, 0
    FROM model_baskets b CROSS JOIN model_settings s JOIN model_items i
      ON CASE WHEN b.has_match = 1 THEN i.intercept_rank ELSE i.item_id END <= s.suggestion_count + b.item_count
  ) t
  GROUP BY id, item_id HAVING MAX(in_basket) = 0
),
model_ranks AS (
  SELECT s.id, i.item, s.max_weight,
    CASE WHEN b.has_match = 1 THEN (i.intercept + s.weight) / ${SCORE_SCALE.toExponential()} END AS score,
    ROW_NUMBER() OVER (PARTITION BY s.id ORDER BY b.has_match * (i.intercept + s.weight) DESC, i.item_id) AS item_rank
  FROM model_sums s JOIN model_baskets b ON b.id = s.id JOIN model_items i ON i.item_id = s.item_id
)
SELECT id, item_rank AS ${rank}, item, score, CASE WHEN max_weight > 0 THEN 0 ELSE 1 END AS fallback
FROM model_ranks CROSS JOIN model_settings WHERE item_rank <= suggestion_count
ORDER BY id, item_rank;
`;
}

/** Yields one query that returns the suggestions of `model` for each basket of a table in long form. */
export async function* encodeItemModelSql(model: Model, options: WriteOptions): AsyncIterable<string> {
  const { sqlDialect = 'standard' } = options;
  const { quoteString } = DIALECTS[sqlDialect];
  const { items, intercepts, starts, consequents, weights } = indexItemModel(model);
  const formatRow = (...cells: (string | number)[]) => `  ${sqlDialect === 'mysql' ? 'ROW' : ''}(${cells.join(', ')})`;
  const interceptRanks = new Int32Array(items.length);
  const itemsByIntercept = [...items.keys()].sort((a, b) => scaleWeight(intercepts[b]) - scaleWeight(intercepts[a]));
  for (const [index, item] of itemsByIntercept.entries()) interceptRanks[item] = index + 1;
  const itemRows = items.map((condition, item) =>
    formatRow(item + 1, quoteString(conditionText(condition)), scaleWeight(intercepts[item]), interceptRanks[item]),
  );

  yield `-- Rulescope: a model of the next item, in ${sqlDialect} SQL.
-- The table has one row for each item of a basket, in columns id and item.
-- item_id is the popularity rank. Intercepts and weights are multiplied by ${SCORE_SCALE}, so that sums are exact.
WITH model_settings AS (SELECT ${SUGGESTION_COUNT} AS suggestion_count),
model_items (item_id, item, intercept, intercept_rank) AS (VALUES
${itemRows.join(',\n')}
),
-- VALUES cannot be empty, so the first row is a placeholder that matches no item.
model_rules (antecedent, consequent, weight) AS (VALUES
${formatRow(0, 0, 0)}`;
  for await (const [start, end] of iterateBatchRanges(items.length, 256, options)) {
    let chunk = '';
    for (let item = start; item < end; item++) {
      for (let rule = starts[item]; rule < starts[item + 1]; rule++)
        chunk += `,\n${formatRow(item + 1, consequents[rule] + 1, scaleWeight(weights[rule]))}`;
    }
    yield chunk;
  }
  const reading = model.info.reading && restrictReading(model.info.reading, items);
  yield `\n),\n${formatScoringSql(options, reading?.itemSpellings ?? [])}`;
}
