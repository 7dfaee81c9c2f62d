import { pluralize } from '../../core/text.js';
import { listWeightNames } from '../../rules/model.js';
import type { ClassModelInfo, NumericModelInfo } from '../../rules/model-info.js';
import { getConditionIds } from '../../rules/sides.js';
import type { OutputTable } from './output-table.js';
import { formatDouble } from './sql-bounds.js';
import type { Dialect } from './sql-dialects.js';

/** Returns the expression of each score. `predicates` has the SQL of each condition. */
function formatScores({ sides, sideColumns, extras }: OutputTable, intercepts: number[], predicates: string[]) {
  const antecedents = Array.from(sideColumns[0].values, (side) => {
    const tests = getConditionIds(sides, side).map((id) => predicates[id]);
    return tests.join(' AND ') || '1 = 1';
  });
  return listWeightNames(intercepts.length).map((name, score) => {
    const weights = extras.find((extra) => extra.name === name)?.values ?? [];
    const terms = antecedents.flatMap((antecedent, rule) =>
      weights[rule] ? `CASE WHEN ${antecedent} THEN ${formatDouble(weights[rule])} ELSE 0 END` : [],
    );
    return [formatDouble(intercepts[score]), ...terms].join('\n      + ');
  });
}

/** Returns the select list that turns the score columns, one for each class, into a prediction and probabilities. */
function formatClassColumns(classes: string[], scores: string[], { quoteIdentifier, quoteString }: Dialect): string[] {
  // The first class with the highest score wins, as in `predict`.
  const branches = classes.slice(0, -1).map((name, index) => {
    const tests = scores.slice(index + 1).map((other) => `${scores[index]} >= ${other}`);
    return `\n    WHEN ${tests.join(' AND ')} THEN ${quoteString(name)}`;
  });
  // SQL compares column names without regard to case.
  const needsNumbers = new Set(classes.map((name) => name.toLowerCase())).size < classes.length;
  const probabilities = classes.map((name, index) => {
    const terms = scores.toSpliced(index, 1).map((other) => ` + EXP(${other} - ${scores[index]})`);
    const column = `rulescope_probability_${needsNumbers ? `${index + 1}_` : ''}${name}`;
    return `1e0 / (1e0${terms.join('')}) AS ${quoteIdentifier(column)}`;
  });
  const lastClass = quoteString(classes[classes.length - 1]);
  return [`CASE${branches.join('')}\n    ELSE ${lastClass}\n  END AS rulescope_prediction`, ...probabilities];
}

/** Returns one query that appends the scores and the prediction of `model` to every row of the table `tableName`. */
export function formatTableModelSql(
  table: OutputTable,
  model: ClassModelInfo | NumericModelInfo,
  { dialect, tableName, predicates }: { dialect: Dialect; tableName: string; predicates: string[] },
): string {
  const scores = formatScores(table, model.intercepts, predicates);
  const comment = `-- One query applies the ${pluralize(table.header.size, 'rule')} as a model.\n`;
  const formatScoreQuery = (names: string[]): string =>
    `  SELECT *,\n${scores.map((score, index) => `    ${score} AS ${names[index]}`).join(',\n')}\n  FROM ${tableName}`;
  if (model.kind === 'numeric') return `${comment}${formatScoreQuery(['rulescope_prediction']).trimStart()};\n`;
  const names = scores.map((_, index) => (scores.length === 1 ? 'rulescope_score' : `rulescope_score_${index + 1}`));
  const columns = formatClassColumns(model.classes, names.length === 1 ? ['0', ...names] : names, dialect);
  return `${comment}SELECT *,\n  ${columns.join(',\n  ')}\nFROM (\n${formatScoreQuery(names)}\n) AS scores;\n`;
}
