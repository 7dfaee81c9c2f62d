import { drawRuleBounds, drawRuleBox } from '../../charts/interval-rule.js';
import { drawRocChart } from '../../charts/roc.js';
import type { QueryOutput } from '../engine/queries.js';
import { useQuery } from '../engine/use-query.js';
import { activeSet, openDetail, selectedRule, study } from '../study-state.js';
import { SegmentedControl, Select } from '../ui/controls.js';
import { Figure } from '../ui/figure.js';
import { Panel } from '../ui/panel.js';
import { EmptyState, QueryResult } from '../ui/status.js';
import { createChoiceParam, createTextParam } from '../url-state.js';

type IntervalChartData = QueryOutput<'getIntervalHistograms'>;

const MAX_ROC_WIDTH = 820;

const attributeScope = createChoiceParam('attributes', ['bounded', 'all']);
/** Each rule opens on the attributes that it bounds. */
const [xAttributeParam, yAttributeParam] = ['across', 'up'].map((name) => createTextParam(name, ['detail']));
const classParam = createTextParam('class');

function BoundsFigure({ rule, histograms }: IntervalChartData) {
  return (
    <Figure
      title="Bounds on each attribute"
      controls={
        <SegmentedControl
          label="Attributes"
          choices={[
            ['bounded', 'In the rule'],
            ['all', 'All'],
          ]}
          value={attributeScope.value}
          onChange={(value) => (attributeScope.value = value)}
        />
      }
      draw={(width) => drawRuleBounds(rule, histograms, { width })}
      dependencies={[histograms]}
    />
  );
}

function BoxFigure({ rule, attributes, x, y, jointHistogram }: IntervalChartData) {
  const choices = attributes.map((name) => [name, name] as const);
  const setAxes = (newX: string, newY: string) => {
    // Selecting the other axis's attribute swaps the axes.
    [xAttributeParam.value, yAttributeParam.value] = newX === newY ? [y, x] : [newX, newY];
  };
  const panelProps = {
    title: 'Box over the data',
    controls: (
      <div class="controls pair">
        <Select label="X axis" choices={choices} value={x} onChange={(name) => setAxes(name, y)} />
        <Select label="Y axis" choices={choices} value={y} onChange={(name) => setAxes(x, name)} />
      </div>
    ),
  };
  if (jointHistogram) {
    return (
      <Figure
        {...panelProps}
        draw={(width) => drawRuleBox(rule, jointHistogram, { width })}
        dependencies={[jointHistogram]}
      />
    );
  }
  return (
    <Panel {...panelProps}>
      <EmptyState>This report has no counts for this pair. Open the data file to see it.</EmptyState>
    </Panel>
  );
}

/** Draws an interval rule over its data. Renders nothing for an association rule. */
export function IntervalFigures({ ruleIndex }: { ruleIndex: number }) {
  const args = {
    ruleIndex,
    includeUnbounded: attributeScope.value === 'all',
    axes: [xAttributeParam.value, yAttributeParam.value],
  };
  const query = useQuery('getIntervalHistograms', study.value.info.kind === 'interval' ? args : undefined);
  return (
    <QueryResult query={query}>
      {(chartData) =>
        chartData.histograms.length === 0 ? (
          <EmptyState>
            These rules came without their data. Open the data file to see a rule against the rows.
          </EmptyState>
        ) : (
          <>
            <BoundsFigure {...chartData} />
            {chartData.attributes.length > 1 && <BoxFigure {...chartData} />}
          </>
        )
      }
    </QueryResult>
  );
}

/** Draws the rules of one class in ROC space. Renders nothing if the set has no target. */
export function RocFigure() {
  const hasClasses = study.value.info.target !== undefined && activeSet.value.ruleCount > 0;
  const query = useQuery(
    'getRocSpace',
    hasClasses ? { consequent: classParam.value, ruleIndex: selectedRule.value } : undefined,
  );
  return (
    <QueryResult query={query}>
      {({ consequents, space }) => (
        <Figure
          title="ROC space"
          caption="Every rule of one class. The true positive rate rises upwards, and the false positive rate to the right. Each rule on the hull is the best one at some cost of errors."
          controls={
            consequents.length > 1 && (
              <Select
                label="Class"
                choices={consequents.map((text) => [text, text])}
                value={space.consequent}
                onChange={(value) => (classParam.value = value)}
              />
            )
          }
          draw={(width) => drawRocChart(space, { width: Math.min(width, MAX_ROC_WIDTH) })}
          dependencies={[space]}
          onMarkClick={openDetail}
        />
      )}
    </QueryResult>
  );
}
