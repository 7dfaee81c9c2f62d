import { UsageError } from '../core/errors.js';
import { defineStringOption, type OptionSpecs } from '../core/options.js';
import { pickRunOptions, type RunOptions } from '../core/run.js';
import { pluralize } from '../core/text.js';
import type { ChartSource } from '../node/write-charts.js';
import type { StudyOptions } from '../study/options.js';
import { printMessage } from './terminal.js';

export interface ChartOptions {
  charts?: string;
}

export const chartSpecs: OptionSpecs<ChartOptions> = {
  charts: {
    ...defineStringOption('write the charts as SVG files in this directory', 'DIR'),
    check({ charts }) {
      if (charts === '-') throw new UsageError('output-is-dash', '{@charts} needs a directory, and "-" is not one.');
    },
  },
};

/** Writes the charts of `source` if `options` name a directory for them. */
export async function emitCharts(
  source: ChartSource,
  options: ChartOptions & Pick<StudyOptions, 'measures'> & RunOptions,
): Promise<void> {
  const { charts, measures } = options;
  if (charts === undefined) return;
  const { writeCharts } = await import('../node/write-charts.js');
  const paths = await writeCharts(charts, source, { measures, ...pickRunOptions(options) });
  printMessage(`Wrote ${pluralize(paths.length, 'chart')} to ${charts}.`);
}
