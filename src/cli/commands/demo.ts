import { fileURLToPath } from 'node:url';
import { pickRunOptions, type RunOptions, runSpecs } from '../../core/run.js';
import { type Command, defineOutputOptions, type OutputOptions } from '../command.js';
import { formatHeading } from '../format/rule-table.js';
import { checkReportPath } from '../paths.js';
import { formatFlag, printResult } from '../terminal.js';
import { command as analyze } from './analyze.js';
import { command as intervals } from './intervals.js';

const DEFAULT_REPORT_PATH = 'rulescope-demo.html';
const MUSHROOM_OPTIONS = { ignoreColumns: ['VeilType'], minSupport: '12%', maxLength: 4 };
const IRIS_OPTIONS = { target: 'class' };

/** Prints the title of a step and its equivalent command line. */
function printStep(title: string, commandName: string, fileName: string, options: object): void {
  const flags = Object.entries(options).map(([name, value]) => formatFlag(name, String(value)));
  printResult(`${formatHeading(title)}\n$ rulescope ${commandName} examples/${fileName} ${flags.join(' ')}\n`);
}

const getExamplePath = (fileName: string): string => fileURLToPath(new URL(`../examples/${fileName}`, import.meta.url));

export const command: Command<OutputOptions & RunOptions> = {
  arguments: {},
  options: {
    Output: { ...defineOutputOptions(`the path of the report (default: ${DEFAULT_REPORT_PATH})`), ...runSpecs },
  },
  examples: ['rulescope demo'],
  async run(_args, options) {
    const { json, output = DEFAULT_REPORT_PATH } = options;
    checkReportPath(output);
    const runOptions = pickRunOptions(options);
    if (!json) {
      printStep('Rules on numbers: which iris is it?', 'intervals', 'iris.csv', IRIS_OPTIONS);
      await intervals.run([getExamplePath('iris.csv')], { ...IRIS_OPTIONS, ...runOptions });
      printResult('');
      printStep('The whole analysis: 8,124 mushrooms', 'analyze', 'mushroom.csv', MUSHROOM_OPTIONS);
    }
    const status = await analyze.run([getExamplePath('mushroom.csv')], {
      ...MUSHROOM_OPTIONS,
      ...runOptions,
      output,
      json,
    });
    if (!json) {
      printResult(
        `\nOpen ${output} in a browser to explore the study. For your own data: rulescope analyze FILE -o report.html`,
      );
    }
    return status;
  },
};
