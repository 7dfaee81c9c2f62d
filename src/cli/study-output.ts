import {
  checkRuleOutput,
  conditionText,
  getRuleFormat,
  importStudyEncoders,
  RULE_FORMATS,
  writeSpecs,
} from '../api/output.js';
import type { StudiedRules } from '../charts/figures.js';
import { UsageError } from '../core/errors.js';
import { checkApplicability, defineStringOption } from '../core/options.js';
import type { RunOptions } from '../core/run.js';
import type { ReportOptions } from '../io/report/options.js';
import type { NamedRules } from '../io/report/studied-set.js';
import type { WriteOptions } from '../io/rules/write-options.js';
import type { Graphs } from '../io/study-export.js';
import type { Comparison } from '../study/clustering/comparison.js';
import type { Matrix } from '../study/clustering/graph.js';
import type { StudyOptions } from '../study/options.js';
import type { Study } from '../study/study.js';
import type { Recommendations } from '../summary/recommendations.js';
import { type ChartOptions, chartSpecs, emitCharts } from './chart-output.js';
import { type CommandStatus, forwardOptions, type OutputOptions } from './command.js';
import { formatAnalysis } from './format/study.js';
import { isReportPath } from './paths.js';
import { checkReportOptions, emitReport } from './report-output.js';
import { createWorkbookContext, describeWrittenRules, listAllNotes } from './rule-output.js';
import { formatWithFlags, printJson, printMessage, printResult } from './terminal.js';

export interface StudyOutputOptions
  extends OutputOptions,
    ChartOptions,
    ReportOptions,
    StudyOptions,
    WriteOptions,
    RunOptions {
  best?: number;
  matrix?: string;
  graphml?: string;
}

/** The files that a study can write besides that of `-o`. */
export const studyFileSpecs = {
  matrix: defineStringOption('write the correlation matrix as CSV', 'FILE'),
  graphml: defineStringOption('write both graphs as GraphML', 'FILE'),
  ...chartSpecs,
};

/** Throws UsageError on an unknown extension, or on an output option that does not apply to the file of `-o`. */
export function checkStudyOutput(options: StudyOutputOptions, { canWriteRules = true } = {}): void {
  const { output, matrix, graphml } = options;
  if ([output, matrix, graphml].includes('-')) {
    throw new UsageError(
      'output-is-dash',
      'Standard output holds the summary. Name a file instead of "-", or use {@json}.',
    );
  }
  checkReportOptions(options);
  if (output === undefined || isReportPath(output)) {
    checkApplicability(options, writeSpecs, 'nonSqlOutput');
  } else if (canWriteRules && getRuleFormat(output)) {
    checkRuleOutput(output, options);
  } else {
    throw new UsageError(
      'unsupported-extension',
      canWriteRules
        ? 'Cannot write "{path}". End the name with .html for the report or {extensions} for the rules; see also {@matrix} and {@graphml}.'
        : 'Cannot write "{path}". End the name with .html for the report; see also {@matrix} and {@graphml}.',
      { path: { literal: output }, extensions: { literal: RULE_FORMATS.map((format) => `.${format}`).join(', ') } },
    );
  }
}

/** Writes the matrix, graph, report or rule, and chart files that `options` name. */
export async function writeStudyFiles(
  sets: readonly NamedRules[],
  result: Graphs & { correlation: Matrix },
  chartSource: StudiedRules | Comparison,
  options: StudyOutputOptions,
): Promise<void> {
  const { output, matrix, graphml, signal } = options;
  const writeTextFile = async (path: string, text: string, description: string): Promise<void> => {
    await (await import('../node/write-file-atomic.js')).writeFileAtomic(path, [text], signal);
    printMessage(`Wrote ${description} to ${path}.`);
  };
  if (matrix !== undefined) {
    await writeTextFile(
      matrix,
      (await importStudyEncoders()).correlationCsv(result.correlation),
      'the correlation matrix',
    );
  }
  if (graphml !== undefined) await writeTextFile(graphml, (await importStudyEncoders()).graphml(result), 'the graphs');
  if (isReportPath(output)) {
    await emitReport(output, sets, options);
  } else if (output !== undefined) {
    const [{ rules }] = sets;
    // Only analyze writes rules.
    const analysis = { ...(result as Study & Recommendations), ruleSet: rules };
    const context = createWorkbookContext([...listAllNotes(rules.info), ...analysis.summaryInfo.diagnostics]);
    await (await import('../node/write-rules.js')).writeRules(
      analysis,
      output,
      forwardOptions(options, writeSpecs),
      context,
    );
    printMessage(`Wrote ${describeWrittenRules(rules)} to ${output}.`);
  }
  await emitCharts(chartSource, options);
}

/** Returns the value of `best` for the study. The command gives each measure's rules only on request. */
export const resolveBestCount = ({ best = 0 }: StudyOutputOptions): number => best;

/** Returns the object that `--json` prints. The sides of a summary rule are arrays of labels. */
function toStudyJson(analysis: Study & Recommendations): object {
  const { info, notes: _, diagnostics, best, summary, summaryInfo, ...study } = analysis;
  const allNotes = [...info.diagnostics, ...summaryInfo.diagnostics, ...diagnostics];
  return {
    summary: summary.map((rule) => ({
      ...rule,
      antecedent: rule.antecedent.map(conditionText),
      consequent: rule.consequent.map(conditionText),
    })),
    numericTarget: summaryInfo.numericTarget,
    ...study,
    ...(best.length > 0 && { best }),
    thresholds: info.thresholds,
    load: info.load,
    diagnostics: [...new Map(allNotes.map((note) => [formatWithFlags(note), note])).values()],
  };
}

/** Writes the files that `options` name, then prints the study as a summary or as JSON. */
export async function emitStudy(
  set: NamedRules & { study: Study & Recommendations },
  options: StudyOutputOptions,
): Promise<CommandStatus> {
  await writeStudyFiles([set], set.study, set, options);
  if (options.json) {
    printJson(toStudyJson(set.study));
  } else {
    printMessage('');
    printResult(formatAnalysis(set.study, options));
  }
  return set.study.complete ? 'complete' : 'partial';
}
