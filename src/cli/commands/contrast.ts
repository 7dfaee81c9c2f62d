import { type ContrastOptions, contrastSpecGroups, contrastSpecs, runContrast } from '../../api/contrast.js';
import { getRowFormat, inputSpecs } from '../../api/output.js';
import { UsageError } from '../../core/errors.js';
import { defineListOption } from '../../core/options.js';
import { runSpecs } from '../../core/run.js';
import type { ReportOptions } from '../../io/report/options.js';
import { type ChartOptions, chartSpecs, emitCharts } from '../chart-output.js';
import { type Command, defineOutputOptions, forwardOptions, type OutputOptions } from '../command.js';
import { formatContrast } from '../format/contrast.js';
import { createNamedLoaders } from '../input.js';
import { isReportPath } from '../paths.js';
import { checkReportOptions, emitReport, redactionSpecs } from '../report-output.js';
import { createWorkbookContext } from '../rule-output.js';
import { printJson, printMessage, printNotes, printResult } from '../terminal.js';

function checkNames(names: readonly string[], count: number): void {
  if (count > 1 && names.length === count && new Set(names).size === count) return;
  const template = '{@names} needs a distinct name for each of several inputs; got {givenNames} for {count|input}.';
  throw new UsageError('invalid-option', template, { givenNames: names, count });
}

export const command: Command<
  ContrastOptions & ChartOptions & OutputOptions & ReportOptions & { names?: readonly string[] }
> = {
  arguments: { '<files...>': 'one file of baskets or a table with --group, or a file for each group' },
  options: {
    ...contrastSpecGroups,
    Input: {
      names: defineListOption('with a file for each group, the names of the groups (default: the file names)', 'NAMES'),
      ...inputSpecs,
    },
    Output: {
      ...defineOutputOptions(
        'write all differences, with their counts in each group (.csv, .jsonl, .arrow, .xlsx), or a report (.html)',
      ),
      ...chartSpecs,
      ...redactionSpecs,
      ...runSpecs,
    },
  },
  examples: [
    'rulescope contrast orders.csv --group "weekend(Date)"',
    'rulescope contrast orders.csv --group Country=France',
    'rulescope contrast orders.csv --group "year(Date),quarter(Date)" -o differences.csv',
    'rulescope contrast before.csv after.csv --target churned',
  ],
  async run(paths, options) {
    const { output, json, signal, top } = options;
    checkReportOptions(options);
    if (output !== undefined && !isReportPath(output)) getRowFormat(output, 'differences');
    if (options.names) checkNames(options.names, paths.length);
    const inputs = createNamedLoaders(paths, options, options.names);
    const contrast = await runContrast(inputs, forwardOptions(options, contrastSpecs));
    printNotes(contrast.diagnostics);
    const groupedBy = options.group?.toString();
    if (isReportPath(output)) {
      await emitReport(output, { name: inputs.map(({ name }) => name).join(', '), contrast, groupedBy }, options);
    } else if (output !== undefined) {
      await (await import('../../node/write-results.js')).writeContrast(
        contrast,
        output,
        { signal },
        createWorkbookContext(contrast.diagnostics),
      );
      printMessage(`Wrote ${output}.`);
    }
    await emitCharts({ contrast, groupedBy }, options);
    if (json) {
      printJson(contrast);
    } else {
      printMessage('');
      printResult(formatContrast(contrast, { groupedBy, maxCount: top }));
    }
    return 'complete';
  },
};
