import { basename } from 'node:path';
import { type AnalyzeOptions, analyzeSpecGroups, analyzeSpecs, runAnalysis } from '../../api/analyze.js';
import { inputSpecs, reportSpecs, writeSpecs } from '../../api/output.js';
import { runSpecs } from '../../core/run.js';
import { type Command, defineOutputOptions, forwardOptions } from '../command.js';
import { createFileLoader } from '../input.js';
import { isReportPath } from '../paths.js';
import {
  checkStudyOutput,
  emitStudy,
  resolveBestCount,
  type StudyOutputOptions,
  studyFileSpecs,
} from '../study-output.js';
import { printNotes } from '../terminal.js';

export const command: Command<AnalyzeOptions & StudyOutputOptions> = {
  arguments: { '<file>': 'baskets, a table or rules; - reads standard input' },
  options: {
    ...analyzeSpecGroups,
    Input: inputSpecs,
    Output: {
      ...defineOutputOptions(
        'write the report (.html), a workbook (.xlsx) or the rules (.csv, .jsonl, .parquet, .arrow, .pmml, .sql)',
      ),
      ...studyFileSpecs,
      ...reportSpecs,
      ...writeSpecs,
      ...runSpecs,
    },
  },
  examples: [
    'rulescope analyze baskets.csv',
    'rulescope analyze baskets.csv --min-support 0.1% -o report.html',
    'rulescope analyze table.csv --target class --consensus 10',
    'rulescope analyze rules.csv --pareto support,lift --sensitivity',
  ],
  async run([path], options) {
    checkStudyOutput(options);
    const { rules, study, data } = await runAnalysis(
      createFileLoader(path, options),
      { ...forwardOptions(options, analyzeSpecs), best: resolveBestCount(options) },
      {
        onRules: (rules) => printNotes(rules.info.diagnostics),
        usesRuleOrder: options.output !== undefined && !isReportPath(options.output),
      },
    );
    return emitStudy({ name: basename(path), rules, study, data }, options);
  },
};
