import { CHARACTERISTIC_LABELS } from '../../api/views/formatting.js';
import { drawHistogram, formatNonFiniteNote } from '../../charts/histogram.js';
import { drawScatterMatrix } from '../../charts/scatter.js';
import { formatPercent, pluralize } from '../../core/text.js';
import type { Characteristics } from '../../study/distribution/characteristics.js';
import type { Distribution } from '../../study/distribution/distribution.js';
import { useQuery } from '../engine/use-query.js';
import {
  correlation,
  getMeasure,
  measureChoices,
  openDetail,
  rankingMeasures,
  resolveStudiedMeasures,
  study,
} from '../study-state.js';
import { MultiSelect } from '../ui/controls.js';
import { Figure } from '../ui/figure.js';
import { MeasureName } from '../ui/names.js';
import { Heading } from '../ui/panel.js';
import { QueryResult } from '../ui/status.js';
import { type Column, TablePanel } from '../ui/table.js';
import { createListParam } from '../url-state.js';

const MAX_PLOTTED_MEASURES = 8;
const plotParam = createListParam('plot');

function CharacteristicsTable() {
  const { characteristics, rules } = study.value;
  const getCount = (key: keyof Characteristics) => characteristics[key];
  return (
    <TablePanel
      title="Characteristics"
      caption={`Of ${pluralize(rules, 'rule')}, those in the edge cases of the measures. Of n rows, na hold a rule's antecedent and nb its consequent.`}
      rows={Object.keys(CHARACTERISTIC_LABELS) as (keyof Characteristics)[]}
      columns={[
        { heading: 'Kind of rule', getValue: (key) => CHARACTERISTIC_LABELS[key] },
        { heading: 'Rules', getValue: getCount },
        {
          heading: 'Fraction',
          getValue: (key) => getCount(key) / rules,
          renderCell: (key) => formatPercent(getCount(key) / rules),
        },
      ]}
    />
  );
}

/** Returns whether measure `id` is finite on every rule. An unbounded measure compresses a scatterplot. */
const isAlwaysFinite = (id: string): boolean =>
  study.value.distributions.some(({ measure, finite }) => measure === id && finite === study.value.rules);

function ScatterMatrix() {
  const selectedIds = resolveStudiedMeasures(
    plotParam.value,
    rankingMeasures.value.filter(isAlwaysFinite).slice(0, 4),
    2,
  );
  const query = useQuery('binScatterMatrix', { measures: selectedIds.slice(0, MAX_PLOTTED_MEASURES) });
  const { matrix, measures: ids } = correlation.value;
  return (
    <QueryResult query={query}>
      {({ measures, joints }) => {
        const measureIndexes = measures.map((id) => ids.indexOf(id));
        const data = {
          getJoint: (i: number, j: number) => joints[i][j],
          getHistogram: (i: number) => study.value.distributions[measureIndexes[i]].histogram,
          getRho: (i: number, j: number) => matrix[measureIndexes[i]][measureIndexes[j]],
        };
        return (
          <Figure
            title="Scatterplot matrix"
            caption="Drawn from all the rules. Choose a panel to enlarge it."
            controls={
              <MultiSelect
                label="Measures"
                choices={measureChoices.value}
                value={selectedIds}
                minCount={2}
                maxCount={MAX_PLOTTED_MEASURES}
                onChange={(value) => (plotParam.value = [...value])}
              />
            }
            draw={(width) => drawScatterMatrix(measures.map(getMeasure), data, { width })}
            dependencies={[joints, matrix]}
            onMarkClick={openDetail}
          />
        );
      }}
    </QueryResult>
  );
}

const createCountColumn = (
  heading: string,
  key: 'positiveInfinite' | 'negativeInfinite' | 'undefined',
): Column<Distribution> => ({
  heading,
  header: heading.replace(' ', '\u00a0'),
  getValue: (distribution) => distribution[key],
  getCellClass: (distribution) => distribution[key] === 0 && 'faint',
});

const statisticColumns: Column<Distribution>[] = [
  {
    heading: 'Measure',
    getValue: ({ measure }) => getMeasure(measure).name,
    renderCell: ({ measure }) => <MeasureName id={measure} />,
  },
  { heading: 'Minimum', getValue: ({ min }) => min },
  { heading: 'Lower quartile', getValue: ({ quartiles }) => quartiles[0] },
  { heading: 'Median', getValue: ({ quartiles }) => quartiles[1] },
  { heading: 'Upper quartile', getValue: ({ quartiles }) => quartiles[2] },
  { heading: 'Maximum', getValue: ({ max }) => max },
  { heading: 'Mean', getValue: ({ mean }) => mean },
  { heading: 'Standard deviation', getValue: ({ deviation }) => deviation },
  { heading: 'Skewness', getValue: ({ skewness }) => skewness },
  { heading: 'Excess kurtosis', getValue: ({ kurtosis }) => kurtosis },
  createCountColumn('At ∞', 'positiveInfinite'),
  createCountColumn('At −∞', 'negativeInfinite'),
  createCountColumn('Undefined', 'undefined'),
];

export function HistogramFigure({ distribution, title }: { distribution: Distribution; title?: string }) {
  const { name } = getMeasure(distribution.measure);
  return (
    <Figure
      title={title ?? name}
      draw={(width) => drawHistogram(name, distribution.histogram, { width, note: formatNonFiniteNote(distribution) })}
      dependencies={[distribution]}
    />
  );
}

export function RuleSetView() {
  const { distributions } = study.value;
  return (
    <>
      <div class="split">
        <ScatterMatrix />
        <CharacteristicsTable />
      </div>
      <TablePanel
        title="Statistics"
        caption="Over each measure's finite values. The last three columns count the rules that have none."
        columns={statisticColumns}
        rows={distributions}
      />
      <Heading title="Histograms" caption="The number of rules at each value of each measure." />
      <div class="multiples">
        {distributions.map((distribution) => (
          <HistogramFigure key={distribution.measure} distribution={distribution} />
        ))}
      </div>
    </>
  );
}
