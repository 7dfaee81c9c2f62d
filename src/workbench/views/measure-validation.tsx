import { formatPercent, formatRatio, formatValue } from '../../core/text.js';
import type { MeasureValidation } from '../../summary/recommendations.js';
import { getMeasure, study } from '../study-state.js';
import { MeasureName } from '../ui/names.js';
import { type Column, TablePanel } from '../ui/table.js';

function createFigureColumn(
  heading: string,
  key: Exclude<keyof MeasureValidation, 'measure'>,
  format: (value: number) => string,
): Column<MeasureValidation> {
  return {
    heading,
    getValue: (row) => row[key],
    renderCell: (row) => (Number.isNaN(row[key]) ? '-' : format(row[key])),
  };
}

const formatLift = (lift: number): string => formatValue(lift, 2);

const VALIDATION_COLUMNS: Column<MeasureValidation>[] = [
  {
    heading: 'Measure',
    getValue: ({ measure }) => getMeasure(measure).name,
    renderCell: ({ measure }) => <MeasureName id={measure} />,
  },
  createFigureColumn('Gain', 'heldOutLeverage', (leverage) => formatPercent(Math.round(1e4 * leverage) / 1e4)),
  createFigureColumn('Training confidence', 'trainingConfidence', formatRatio),
  createFigureColumn('Held-out confidence', 'heldOutConfidence', formatRatio),
  createFigureColumn('Training lift', 'trainingLift', formatLift),
  createFigureColumn('Held-out lift', 'heldOutLift', formatLift),
];

/** The recommended measure, with each shortlisted measure's training and held-out figures. */
export function ValidationSection() {
  const { validation = [], recommendedMeasure } = study.value;
  if (validation.length === 0) return null;
  const verdict = recommendedMeasure
    ? `Rank the listed rules by ${getMeasure(recommendedMeasure).name}.`
    : 'No measure finds rules that beat chance, so none is recommended.';
  return (
    <TablePanel
      title="Which measure holds up"
      caption="A measure is a way to rank rules. Each one chose its ten best rules on some of the rows (training), and those were counted again on the others (held out). The gain decides: the fraction of held-out rows that a rule gets right beyond chance."
      controls={<b class="verdict">{verdict}</b>}
      columns={VALIDATION_COLUMNS}
      rows={validation}
      isSelected={({ measure }) => measure === recommendedMeasure}
    />
  );
}
