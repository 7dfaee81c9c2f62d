import { type CurveKind, drawResponseChart } from '../../charts/response-curves.js';
import { drawEdgeStability, drawRuleStability } from '../../charts/stability.js';
import { drawSweepChart } from '../../charts/threshold-sweep.js';
import type { QueryOutput } from '../engine/queries.js';
import { useQuery } from '../engine/use-query.js';
import { getResultSignal } from '../store.js';
import {
  activeSet,
  clustering,
  correlation,
  getMeasure,
  measureChoices,
  method,
  openDetail,
  rankingMeasures,
  resolveStudiedMeasures,
  study,
  tau,
  theta,
} from '../study-state.js';
import { MultiSelect, SegmentedControl, Select } from '../ui/controls.js';
import { Figure } from '../ui/figure.js';
import { GraphKindControl, graphKind, ThresholdControls } from '../ui/graph-controls.js';
import { Heading } from '../ui/panel.js';
import { EmptyState, QueryResult } from '../ui/status.js';
import { createChoiceParam, createListParam, createNumberParam, createTextParam, NEW_RESULT } from '../url-state.js';
import { ExcludedNotice } from './rules/excluded-notice.js';

const VARIABLE_LABELS: Record<CurveKind, { label: string; caption: string }> = {
  counterExamples: {
    label: 'Counter-examples',
    caption:
      'How each measure responds as the rule gains counter-examples. At independence the antecedent says nothing about the consequent; at equilibrium the confidence is 50%.',
  },
  consequent: {
    label: 'Consequent',
    caption:
      'How each measure responds as the base rate of the consequent rises at constant confidence. A flat curve ignores the base rate.',
  },
  scale: {
    label: 'Data size',
    caption:
      'How each measure responds to more data in the same proportions. A descriptive measure stays flat; a statistical one changes with the number of rows.',
  },
};
const VARIABLES = Object.keys(VARIABLE_LABELS) as CurveKind[];
const DEFAULT_CURVE_COUNT = 8;

const variableParam = createChoiceParam('vary', VARIABLES);
const ruleParam = createNumberParam('curve', -1, 2 ** 31, [NEW_RESULT]);
const measuresParam = createListParam('curves');

function ResponseCurves() {
  // The study's saved shortlist, so that this panel does not change with the τ slider below it.
  const shortlistIds = resolveStudiedMeasures(
    study.value.shortlist.map(({ measure }) => measure),
    rankingMeasures.value,
  );
  const variable = variableParam.value;
  // Only statistical measures depend on the data size, so they are listed first for that variable.
  const statisticalMeasures = study.value.measures.filter(
    ({ nature }) => variable === 'scale' && nature === 'statistical',
  );
  const defaultIds = [...new Set([...statisticalMeasures.map(({ id }) => id), ...shortlistIds])].slice(
    0,
    DEFAULT_CURVE_COUNT,
  );
  const measures = resolveStudiedMeasures(measuresParam.value, defaultIds);
  const query = useQuery('computeRuleCurves', { ruleIndex: ruleParam.value, measures, rankingMeasures: shortlistIds });
  return (
    <QueryResult query={query}>
      {({ rule, candidates, curves }) => (
        <Figure
          title="Response curves"
          caption={VARIABLE_LABELS[variable].caption}
          controls={
            <>
              <Select
                label="Rule"
                choices={candidates.map(({ index, text }) => [String(index), text])}
                value={String(rule.index)}
                onChange={(index) => (ruleParam.value = Number(index))}
              />
              <SegmentedControl
                label="Vary"
                choices={VARIABLES.map((id) => [id, VARIABLE_LABELS[id].label] as const)}
                value={variable}
                onChange={(value) => (variableParam.value = value)}
              />
              <MultiSelect
                label="Measures"
                choices={measureChoices.value}
                value={measures}
                onChange={(value) => (measuresParam.value = [...value])}
              />
            </>
          }
          draw={(width) => drawResponseChart(study.value.measures, curves, { width, varied: variable })}
          dependencies={[curves, variable]}
          onMarkClick={openDetail}
        />
      )}
    </QueryResult>
  );
}

const RESAMPLE_COUNTS = [50, 200, 1000];
/** Resampling starts automatically up to this number of distinct contingency tables. */
const MAX_AUTO_START_TABLES = 5000;

const resamplesParam = createNumberParam('resamples', 1, Infinity);
const stabilityMeasureParam = createTextParam('stable');

function StabilityFigures({ resampling }: { resampling: QueryOutput<'resampleSet'> }) {
  const ids = resampling.best.map(({ measure }) => measure);
  const id = ids.find((candidate) => candidate === stabilityMeasureParam.value) ?? ids[0];
  const kind = graphKind.value;
  return (
    <div class="columns">
      <Figure
        title="Stability of edges"
        controls={<GraphKindControl />}
        draw={(width) => drawEdgeStability(study.value.measures, resampling, { width, kind })}
        dependencies={[resampling, kind]}
        onMarkClick={openDetail}
      />
      {id && (
        <Figure
          title="Stability of the best rules"
          controls={
            <Select
              label="Best by"
              choices={ids.map((measure) => [measure, getMeasure(measure).name])}
              value={id}
              onChange={(value) => (stabilityMeasureParam.value = value)}
            />
          }
          draw={(width) => drawRuleStability(getMeasure(id), resampling, { width })}
          dependencies={[resampling, id]}
          onMarkClick={openDetail}
        >
          <ExcludedNotice count={resampling.best[ids.indexOf(id)].excludedCount} />
        </Figure>
      )}
    </div>
  );
}

function StabilitySection() {
  const defaultCount = activeSet.value.sections?.resamples ?? RESAMPLE_COUNTS[0];
  const counts = [...new Set([...RESAMPLE_COUNTS, defaultCount])].sort((a, b) => a - b);
  const resamples = counts.find((count) => count === resamplesParam.value) ?? defaultCount;
  const args = { tau: tau.value, theta: theta.value, method: method.value, resamples };
  const isStarted = getResultSignal(`resampling ${JSON.stringify(args)}`, false);
  const isAutoStart = study.value.tables <= MAX_AUTO_START_TABLES && args.method !== 'kendall';
  const isEnabled = isAutoStart || isStarted.value;
  const query = useQuery('resampleSet', isEnabled ? args : undefined);
  return (
    <>
      <Heading
        title="Stability under resampling"
        caption="Would another sample give the same edges and the same best rules? Resampling is seeded, so it is reproducible."
      >
        <Select
          label="Resamples"
          choices={counts.map((count) => [String(count), String(count)] as const)}
          value={String(resamples)}
          onChange={(value) => (resamplesParam.value = Number(value))}
        />
        {!isEnabled && (
          <button type="button" class="primary" onClick={() => (isStarted.value = true)}>
            Resample
          </button>
        )}
        {!isAutoStart && query.isBusy && (
          <button type="button" onClick={() => (isStarted.value = false)}>
            Cancel
          </button>
        )}
      </Heading>
      <QueryResult query={isAutoStart || !query.isBusy ? query : { ...query, result: undefined }}>
        {(resampling) => <StabilityFigures resampling={resampling} />}
      </QueryResult>
    </>
  );
}

function SweepFigure() {
  const { computeSweep, correlated } = clustering.value;
  return (
    <Figure
      title="Clusters against τ"
      caption="A wide flat step means that the clusters do not depend on the exact τ. A narrow one means that they do."
      draw={(width) => drawSweepChart(computeSweep(), { width, tau: correlated.threshold })}
      dependencies={[correlated]}
    />
  );
}

export function SensitivityView() {
  return (
    <>
      <ResponseCurves />
      {correlation.value.tooFew ? (
        <EmptyState>
          The rules are too few, or too alike, to cluster the measures. Mine with lower thresholds.
        </EmptyState>
      ) : (
        <>
          <ThresholdControls />
          <SweepFigure />
          <StabilitySection />
        </>
      )}
    </>
  );
}
