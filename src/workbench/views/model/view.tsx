import { createWeightFormatter, describeShortfall } from '../../../api/views/model.js';
import { drawCalibrationChart, drawValidationChart, drawWeightChart, formatTermText } from '../../../charts/model.js';
import { formatPercent, formatValue, pluralize } from '../../../core/text.js';
import type { ModelTerm, ModelTerms } from '../../../models/model-terms.js';
import type { CalibrationBin, ClassMetrics, ModelMetrics } from '../../../rules/model-info.js';
import type { ModelSummary } from '../../engine/queries.js';
import { useQuery } from '../../engine/use-query.js';
import { DataFigure } from '../../ui/data-figure.js';
import { getLoadFacts } from '../../ui/facts.js';
import { Figure } from '../../ui/figure.js';
import { Panel } from '../../ui/panel.js';
import { SourcePanel } from '../../ui/source-panel.js';
import { QueryResult } from '../../ui/status.js';
import { type Column, TablePanel } from '../../ui/table.js';
import { ScoreForm } from './score-form.js';

const RULES_TITLE = 'The rules and their weights';

const CALIBRATION_COLUMNS: Column<CalibrationBin>[] = [
  ...(
    [
      ['Mean probability', 'meanProbability'],
      ['Predicted correctly', 'accuracy'],
    ] as const
  ).map(
    ([heading, key]): Column<CalibrationBin> => ({
      heading,
      getValue: (bin) => bin[key],
      renderCell: (bin) => formatPercent(bin[key]),
    }),
  ),
  { heading: 'Rows', getValue: ({ rows }) => rows },
];

/** States the main validated figure against that of the baseline. */
function describeMetrics(metrics: ModelMetrics): string {
  if (metrics.kind === 'class') {
    const { value, baseline } = metrics.accuracy;
    return `On rows that it had not seen, it is right ${formatPercent(value)} of the time, against ${formatPercent(baseline)} for always guessing the most common class.`;
  }
  if (metrics.kind === 'numeric') {
    const { value, baseline } = metrics.mae;
    return `On rows that it had not seen, it is off by ${formatValue(value)} on average, against ${formatValue(baseline)} for always guessing the mean.`;
  }
  const { value, baseline } = metrics.hitRate;
  return `In baskets that it had not seen, a hidden item is among its ${metrics.top} suggestions ${formatPercent(value)} of the time, against ${formatPercent(baseline)} for the best sellers.`;
}

/** Says how the weights of the rules make a prediction. */
function describeScoring({ info: { model, target } }: ModelSummary): string {
  if (model.kind === 'items')
    return 'Each item starts from a score for its popularity. Every rule whose first item is in the basket adds its weight, and the highest scores are suggested.';
  const sum = 'add the weight of every rule that the row meets';
  if (model.kind === 'numeric')
    return `Start from ${model.intercepts[0]}, and ${sum}. The sum is the predicted ${target}.`;
  if (model.classes.length > 2)
    return `Each class has a starting score. To it, ${sum}. The highest score is the prediction.`;
  return `Start from ${model.intercepts[0]}, and ${sum}. A sum above 0 predicts “${model.classes[1]}”, and any other sum “${model.classes[0]}”.`;
}

function RuleWeights({ result, modelTerms }: { result: ModelSummary; modelTerms: ModelTerms }) {
  const { scoreNames, intercepts, terms, termCount } = modelTerms;
  if (terms.length === 0)
    return <Panel title={RULES_TITLE} caption="The model has no rule, so it always predicts the same." />;
  const interceptTerm = { antecedent: [], consequent: [], rowCount: result.n, weights: intercepts };
  const rows = intercepts.length > 0 ? [interceptTerm, ...terms] : terms;
  const formatWeight = createWeightFormatter(rows.flatMap(({ weights }) => weights));
  const columns: Column<ModelTerm>[] = [
    { heading: 'Rule', getValue: (term) => formatTermText(term) || '(always)' },
    { heading: 'Rows', getValue: ({ rowCount }) => rowCount },
    ...scoreNames.map(
      (name, score): Column<ModelTerm> => ({
        heading: scoreNames.length > 1 ? name : 'Weight',
        getValue: ({ weights }) => weights[score],
        renderCell: ({ weights }) => formatWeight(weights[score]).replace('-', '−'),
      }),
    ),
  ];
  return (
    <DataFigure
      title={RULES_TITLE}
      caption={describeScoring(result)}
      draw={(width) => drawWeightChart(modelTerms, { width })}
      dependencies={[modelTerms]}
      tableLabel={
        terms.length < termCount ? `The ${terms.length} strongest rules as a table` : 'All the rules as a table'
      }
      columns={columns}
      rows={rows}
    />
  );
}

function ClassDiagnostics({ metrics: { calibration, classes, confusion } }: { metrics: ClassMetrics }) {
  const columns: Column<number>[] = [
    { heading: 'Actual', getValue: (actual) => classes[actual] },
    ...classes.map(
      (name, predicted): Column<number> => ({
        heading: `Predicted ${name}`,
        getValue: (actual) => confusion[actual][predicted],
        getCellClass: (actual) => actual === predicted && 'strong',
      }),
    ),
  ];
  return (
    <div class="columns">
      <DataFigure
        title="Calibration"
        caption="Whether its probabilities can be taken at face value. On the dashed line, a prediction made with 80% certainty is right 80% of the time."
        draw={(width) => drawCalibrationChart(calibration, { width })}
        dependencies={[calibration]}
        tableLabel="The points as a table"
        columns={CALIBRATION_COLUMNS}
        rows={calibration}
      />
      <TablePanel
        title="Right and wrong predictions"
        caption="The held-out rows by their actual class and their prediction. The shaded counts are right."
        columns={columns}
        rows={[...classes.keys()]}
      />
    </div>
  );
}

export function ModelView({ result }: { result: ModelSummary }) {
  const { model, target, load, diagnostics } = result.info;
  const { validation } = model;
  const shortfall = validation && describeShortfall(validation.metrics);
  const termsQuery = useQuery('getModelTerms', null);
  return (
    <div class="stack">
      <div class="lead">
        <h1>A model that predicts {model.kind === 'items' ? 'the next item' : <bdi>{target}</bdi>}</h1>
        <p>
          {validation
            ? describeMetrics(validation.metrics)
            : 'It was not validated, so nothing here says how well it predicts new data.'}
        </p>
      </div>
      {shortfall && <p class="notice error">{shortfall}</p>}
      {validation && (
        <Figure
          title="How well it predicts"
          draw={(width) => drawValidationChart(validation, { width })}
          dependencies={[validation]}
        />
      )}
      <div class="split">
        <QueryResult query={termsQuery}>{(terms) => <RuleWeights result={result} modelTerms={terms} />}</QueryResult>
        <ScoreForm result={result} />
      </div>
      {validation?.metrics.kind === 'class' && <ClassDiagnostics metrics={validation.metrics} />}
      <SourcePanel
        facts={[
          ['Source', result.name],
          ...(load ? getLoadFacts(load) : []),
          ['Fitted on', pluralize(result.n, model.kind === 'items' ? 'basket' : 'row')],
        ]}
        notes={[...(load?.diagnostics ?? []), ...diagnostics]}
        command={result.command}
      />
    </div>
  );
}
