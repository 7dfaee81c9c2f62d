// Results from the files that a user opens, and reports of them.
import { InputError } from '../../core/errors.js';
import { parseOptions, pickOptions } from '../../core/options.js';
import type { RunOptions } from '../../core/run.js';
import type { Dataset } from '../../data/dataset.js';
import { type ShapeRequest, shapeRequestSpecs } from '../../io/inference/shape-options.js';
import { inputSpecs } from '../../io/options.js';
import { readSource } from '../../io/read.js';
import type { ReportOptions } from '../../io/report/options.js';
import { selectReportRules } from '../../io/report/redact.js';
import { decodeReport, type Report, splitReportPage } from '../../io/report/report.js';
import { createContrastResult, createModelResult, type Result } from '../../io/report/result.js';
import { createStudiedSet, type StudiedSet } from '../../io/report/studied-set.js';
import { sourceOf } from '../../io/source.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { analyzeSpecs, runAnalysis } from '../analyze.js';
import { contrastSpecs, runContrast } from '../contrast.js';
import { fitSpecs, runFit } from '../fit.js';
import { memoizeAsync } from './memoize.js';

export { deserializeResult, encodeReport, serializeResult } from '../../io/report/report.js';

/** Unvalidated reading options and options of a task. */
type FileOptions = { target?: unknown };

/** The commands that the page runs on a file. */
export type Task = 'analyze' | 'fit' | 'contrast';

const readingSpecs = { ...shapeRequestSpecs, ...inputSpecs };

/** Reads `file`. The latest result is cached, so that a task reuses what its preview read. */
export function readInput(
  file: File,
  options: FileOptions,
  runOptions: RunOptions,
  request: ShapeRequest = {},
): Promise<Dataset | RuleSet> {
  const readOptions = { ...parseOptions<object>(pickOptions(options, readingSpecs), readingSpecs), ...request };
  const read = () => readSource(sourceOf(file.name, file), { ...readOptions, ...runOptions });
  const definedEntries = Object.entries(readOptions).filter(([, value]) => value !== undefined);
  return memoizeAsync(file, 'input', read, JSON.stringify(definedEntries.sort()));
}

/** Runs `task` as the command of that name does. Only `contrast` takes several `files`, one for each group. */
export async function runFileTask(
  task: Task,
  files: readonly File[],
  options: FileOptions,
  runOptions: RunOptions,
): Promise<Result> {
  const names = files.map((file) => file.name.replace(/\.gz$/i, ''));
  const inputs = files.map((file, index) => ({
    name: names.indexOf(names[index]) === index ? names[index] : `${names[index]} (${index + 1})`,
    input: (request: ShapeRequest) => readInput(file, options, runOptions, request),
  }));
  const [{ name, input }] = inputs;
  const specs = { analyze: analyzeSpecs, fit: fitSpecs, contrast: contrastSpecs }[task];
  const taskOptions = { ...pickOptions(options, specs), ...runOptions } as RunOptions;
  const parseSettings = () => parseOptions<object>(options, { ...inputSpecs, ...specs });
  if (task === 'fit') return createModelResult({ name, ...(await runFit(input, taskOptions)) }, parseSettings());
  if (task === 'contrast') {
    const contrast = await runContrast(inputs, taskOptions);
    return createContrastResult(
      { name: names.join(', '), contrast, groupedBy: (options as { group?: string }).group?.toString() },
      parseSettings(),
    );
  }
  // The views select their own top rules, at the current τ.
  const { rules, study, data } = await runAnalysis(input, { ...taskOptions, best: 0 });
  return { kind: 'study', sets: [await createStudiedSet({ name, rules, study, data }, parseSettings())] };
}

/** Decodes a report from its payload text, or from its HTML file. Throws InputError if there is none. */
export async function readReport(source: string | File): Promise<Report> {
  if (typeof source === 'string') return decodeReport(source);
  const payload = splitReportPage(await source.text())?.[1];
  if (payload) return decodeReport(payload);
  throw new InputError('no-report', '{name} holds no Rulescope report. Choose a report, or a data or rule file.', {
    name: source.name,
  });
}

/** Returns the index that the rule at `ruleIndex` has in a report of `set`, or -1 if the report excludes it. */
export async function findReportRuleIndex(set: StudiedSet, ruleIndex: number, options: ReportOptions): Promise<number> {
  return (await selectReportRules(set, options)).indexes.indexOf(ruleIndex);
}
