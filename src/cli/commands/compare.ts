import { type CompareOptions, compareSpecGroups, compareSpecs, runComparison } from '../../api/compare.js';
import { inputSpecs, reportSpecs } from '../../api/output.js';
import { runSpecs } from '../../core/run.js';
import { type Command, defineOutputOptions, forwardOptions } from '../command.js';
import { formatComparison } from '../format/comparison.js';
import { createNamedLoaders } from '../input.js';
import { checkStudyOutput, type StudyOutputOptions, studyFileSpecs, writeStudyFiles } from '../study-output.js';
import { printJson, printMessage, printNotes, printResult } from '../terminal.js';

export const command: Command<CompareOptions & StudyOutputOptions> = {
  arguments: { '<files...>': 'two or more files of baskets, tables or rules' },
  options: {
    ...compareSpecGroups,
    Input: inputSpecs,
    Output: {
      ...defineOutputOptions('write the report (.html)'),
      ...studyFileSpecs,
      matrix: { ...studyFileSpecs.matrix, help: 'write the mean correlation matrix as CSV' },
      ...reportSpecs,
      ...runSpecs,
    },
  },
  examples: [
    'rulescope compare january.csv february.csv',
    'rulescope compare rules-a.jsonl rules-b.jsonl --with-samples 1000 -o report.html',
  ],
  async run(paths, options) {
    checkStudyOutput(options, { canWriteRules: false });
    const inputs = createNamedLoaders(paths, options);
    const { comparison, sets, meanCorrelation } = await runComparison(inputs, forwardOptions(options, compareSpecs), {
      onRules: (rules) => printNotes(rules.info.diagnostics),
    });
    await writeStudyFiles(sets, { ...comparison, correlation: meanCorrelation }, comparison, options);
    if (options.json) {
      printJson(comparison);
    } else {
      printMessage('');
      printResult(formatComparison(comparison));
    }
    return comparison.complete ? 'complete' : 'partial';
  },
};
