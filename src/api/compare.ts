import { type Annotated, createDiagnostic, type Note, publishNotes } from '../core/diagnostics.js';
import { RulescopeError, UsageError } from '../core/errors.js';
import { createArgumentError, defineIntegerOption, type SpecGroups, validateOptions } from '../core/options.js';
import { formatCount } from '../core/text.js';
import type { DataInput } from '../io/inference/to-dataset.js';
import type { NamedRules } from '../io/report/studied-set.js';
import { prefixDiagnostic } from '../io/source.js';
import { resolveMeasures } from '../measures/options.js';
import type { RuleSet } from '../rules/rule-set.js';
import { type Comparison, compareCorrelations, computeMeanMatrix } from '../study/clustering/comparison.js';
import type { Matrix } from '../study/clustering/graph.js';
import { type Correlation, correlateMeasures } from '../study/correlation/correlation.js';
import { type SampleOptions, type StudyOptions, sampleSpecs, studySpecs } from '../study/options.js';
import { getCorrelationNotes, type MeasureInfo, toMeasureInfo } from '../study/study.js';
import {
  type AnalysisHooks,
  prepareStudyRules,
  resolveStudySettings,
  type StudySettings,
  sampleTopRules,
  studyInputSpecs,
} from './analyze.js';
import { type FindOptions, findSpecGroups } from './find-rules.js';
import { type Lazy, loadInput } from './input.js';

export interface CompareOptions extends FindOptions, StudyOptions, SampleOptions {
  /** Adds, for each rule set, the union of every measure's best K rules of it, as the paper does. */
  withSamples?: number;
}

const withSamples = {
  ...defineIntegerOption("also compare the union of every measure's best K rules of each set"),
  placeholder: 'K',
};
const comparisonSampleSpecs = { sampleTop: { ...sampleSpecs.sampleTop, conflictsWith: ['withSamples'] }, withSamples };

export const compareSpecs = { ...studyInputSpecs, ...comparisonSampleSpecs };
export const compareSpecGroups = {
  Study: { ...studySpecs, ...comparisonSampleSpecs },
  ...findSpecGroups,
} satisfies SpecGroups;

/** The graphs that hold on several rule sets, and those of each. */
export interface StudyComparison extends Comparison, Annotated {
  measures: MeasureInfo[];
  /** False if a limit stopped the mining of any set. */
  complete: boolean;
}

type Input = Lazy<DataInput | RuleSet>;

/** Prefixes a note or an error with the name of its rule set, and keeps its code and parameters. */
function prefixSetName(setName: string, note: Note): Note {
  return typeof note === 'string' ? `${setName}: ${note}` : prefixDiagnostic(note, 'setName', { literal: setName });
}

async function compareSets(sets: readonly NamedRules[], { study, run }: StudySettings): Promise<StudyComparison> {
  const measures = resolveMeasures(study.measures);
  const correlations: { name: string; correlation: Correlation }[] = [];
  const notes: Note[] = [];
  for (const { name, rules } of sets) {
    const correlation = await correlateMeasures(await rules.computeTables(run), measures, { ...study, ...run });
    correlations.push({ name, correlation });
    const setNotes: Note[] =
      rules.size === 0
        ? [createDiagnostic('empty-rule-set', 'There are no rules, so no edge can hold.')]
        : getCorrelationNotes(correlation);
    if (!rules.info.complete) {
      setNotes.push(createDiagnostic('incomplete-rule-set', 'A limit stopped the search, so rules are missing.'));
    }
    notes.push(...setNotes.map((note) => prefixSetName(name, note)));
  }
  return {
    ...compareCorrelations(correlations, study),
    measures: measures.map(toMeasureInfo),
    complete: sets.every(({ rules }) => rules.info.complete),
    ...publishNotes(notes),
  };
}

/** Returns the comparison of `inputs`, the rule sets compared, and their mean correlation matrix. */
export async function runComparison(
  inputs: readonly { name: string; input: Input }[],
  options: CompareOptions,
  { onRules }: Pick<AnalysisHooks, 'onRules'> = {},
): Promise<{ comparison: StudyComparison; sets: NamedRules[]; meanCorrelation: Matrix }> {
  const validatedOptions = validateOptions(options, compareSpecs);
  const settings = await resolveStudySettings(validatedOptions);
  const { withSamples: sampleSize } = validatedOptions;
  if (inputs.length < (sampleSize === undefined ? 2 : 1)) {
    const template = 'A comparison needs two or more rule sets; got {count}. Give another, or add {@withSamples=1000}.';
    throw new UsageError('too-few-rule-sets', template, { count: inputs.length });
  }
  const sets: NamedRules[] = [];
  for (const { name, input } of inputs) {
    try {
      const loaded = await loadInput(input, settings.reading);
      const data = loaded.kind === 'rules' ? undefined : loaded;
      let rules = await prepareStudyRules(loaded, settings);
      sets.push({ name, rules, data });
      if (sampleSize !== undefined) {
        rules = await sampleTopRules(rules, sampleSize, settings);
        sets.push({ name: `${name}, best ${formatCount(sampleSize)}`, rules, data });
      }
      onRules?.(rules);
    } catch (error) {
      if (!(error instanceof RulescopeError)) throw error;
      throw Reflect.construct(error.constructor, [prefixSetName(name, error), { cause: error }]);
    }
  }
  const comparison = await compareSets(sets, settings);
  return { comparison, sets, meanCorrelation: computeMeanMatrix(comparison.ruleSets.map((set) => set.correlation)) };
}

/** Finds the measures that agree on all of several rule sets or data sets, given as an array or by name. */
export async function compare(
  inputs: readonly Input[] | Readonly<Record<string, Input>>,
  options: CompareOptions = {},
): Promise<StudyComparison> {
  const namedInputs = Object.entries(inputs ?? {}).map(([key, input], index) => ({
    name: Array.isArray(inputs) ? `Set ${index + 1}` : key,
    input,
  }));
  if (typeof inputs !== 'object' || namedInputs.some(({ input }) => Object(input) !== input)) {
    throw createArgumentError('inputs', 'an array of rule sets or data sets, or an object of them by name', inputs);
  }
  return (await runComparison(namedInputs, options)).comparison;
}
