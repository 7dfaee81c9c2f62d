import { basename } from 'node:path';
import { type FitOptions, fitSpecGroups, fitSpecs, runFit } from '../../api/fit.js';
import { inputSpecs } from '../../api/output.js';
import { runSpecs } from '../../core/run.js';
import type { ReportOptions } from '../../io/report/options.js';
import { type ChartOptions, chartSpecs, emitCharts } from '../chart-output.js';
import { type Command, forwardOptions } from '../command.js';
import { formatModel } from '../format/model.js';
import { createFileLoader } from '../input.js';
import { isReportPath } from '../paths.js';
import { checkReportOptions, emitReport, redactionSpecs } from '../report-output.js';
import { checkRuleDestination, emitRules, type RuleOutputOptions, ruleOutputSpecs } from '../rule-output.js';

const { output, show } = ruleOutputSpecs;

/** The model is printed even when it is written to a file. */
const outputSpecs = {
  ...ruleOutputSpecs,
  output: {
    ...output,
    help: 'write the model (.jsonl, .csv, .parquet, .arrow), a workbook (.xlsx), one query (.sql) or a report (.html)',
  },
  show: { ...show, help: 'the number of rules to print (default for a table: all)', conflictsWith: ['format', 'json'] },
};

export const command: Command<FitOptions & ChartOptions & RuleOutputOptions & ReportOptions> = {
  arguments: { '<file>': 'a table with a column to predict, or baskets; - reads standard input' },
  options: {
    ...fitSpecGroups,
    Input: inputSpecs,
    Output: { ...outputSpecs, ...chartSpecs, ...redactionSpecs, ...runSpecs },
  },
  examples: [
    'rulescope fit customers.csv --target churned -o model.jsonl',
    'rulescope fit sales.csv --target price --max-conditions 15 --test-after 2024-06-30 -o model.sql',
    'rulescope fit baskets.csv -o model.jsonl',
  ],
  async run([path], options) {
    const ruleOptions = isReportPath(options.output) ? { ...options, output: undefined } : options;
    checkRuleDestination(ruleOptions);
    checkReportOptions(options);
    const { model, data } = await runFit(createFileLoader(path, options), forwardOptions(options, fitSpecs));
    if (isReportPath(options.output)) await emitReport(options.output, { name: basename(path), model, data }, options);
    await emitCharts({ model, data }, options);
    const report = formatModel(model, options.show === 'all' ? Infinity : options.show);
    return emitRules(model, ruleOptions, { extraJson: { target: model.info.target, model: model.info.model }, report });
  },
};
