import { type IntervalsOptions, intervalsSpecGroups, intervalsSpecs, runIntervals } from '../../api/intervals.js';
import { inputSpecs } from '../../api/output.js';
import { runSpecs } from '../../core/run.js';
import { type ChartOptions, chartSpecs, emitCharts } from '../chart-output.js';
import { type Command, forwardOptions } from '../command.js';
import { createFileLoader } from '../input.js';
import { checkRuleDestination, emitRules, type RuleOutputOptions, ruleOutputSpecs } from '../rule-output.js';

export const command: Command<IntervalsOptions & ChartOptions & RuleOutputOptions> = {
  arguments: { '<file>': 'a table with a column of classes; - reads standard input' },
  options: { ...intervalsSpecGroups, Input: inputSpecs, Output: { ...ruleOutputSpecs, ...chartSpecs, ...runSpecs } },
  examples: [
    'rulescope intervals iris.csv --target class',
    'rulescope intervals iris.csv --target class --positive versicolor --top 5 --by wracc',
    'rulescope intervals table.csv --target class --min-support 20% --max-fp-rate 10% --modalities 10 -o rules.csv',
  ],
  async run([path], options) {
    checkRuleDestination(options);
    const { rules, data } = await runIntervals(
      createFileLoader(path, options),
      forwardOptions(options, intervalsSpecs),
    );
    await emitCharts({ rules, data }, options);
    return emitRules(rules, options, { extraJson: rules.info.ruleCounts });
  },
};
