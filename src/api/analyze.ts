import { createDiagnostic, publishNotes } from '../core/diagnostics.js';
import { LimitError } from '../core/errors.js';
import { checkApplicability, pickOptions, type SpecGroups, validateOptions } from '../core/options.js';
import type { Dataset } from '../data/dataset.js';
import { getTotalWeight } from '../data/weights.js';
import type { DataInput } from '../io/inference/to-dataset.js';
import { resolveMeasures } from '../measures/options.js';
import { addExtras, computeScoreExtras } from '../rules/extras.js';
import { type RuleSet, RuleSetBuilder } from '../rules/rule-set.js';
import { VALUE_EXTRA } from '../selection/options.js';
import {
  type SampleOptions,
  type StudyOptions,
  type StudySectionOptions,
  sampleSpecs,
  studySectionSpecs,
  studySpecs,
} from '../study/options.js';
import { takeTopRuleSample } from '../study/ranking/best-union.js';
import { type Study, studyRules } from '../study/study.js';
import { type Recommendations, toSummary } from '../summary/recommendations.js';
import { type ValidationOptions, validationSpecs } from '../validation/options.js';
import {
  type FindOptions,
  findRules,
  findSpecGroups,
  findSpecs,
  type SearchSettings,
  searchSpecs,
} from './find-rules.js';
import { type Lazy, loadInput } from './input.js';
import { resolveStages, type StageSettings } from './settings.js';

export { METHOD_NAMES, studySpecs } from '../study/options.js';

export interface AnalyzeOptions
  extends FindOptions,
    StudyOptions,
    StudySectionOptions,
    SampleOptions,
    ValidationOptions {}

/** The rules to read first, the measure that holds up, and the study of the listed rules. */
export interface Analysis extends Study, Recommendations {
  /** The rules studied, to which every `index` in the study refers. Not enumerable, so the study stays plain data. */
  readonly ruleSet: RuleSet;
  /** The rules of `summary`, for `evaluate`, `predict` or a rule file. Not enumerable. */
  readonly summaryRuleSet: RuleSet;
}

export interface StudySettings extends StageSettings {
  search: SearchSettings;
  sampleTop?: number;
  study: StudyOptions & StudySectionOptions;
}

/** The options that `analyze` and `compare` share. A study ranks by every measure, so `by` only serves `top`. */
export const studyInputSpecs = {
  ...findSpecs,
  by: { ...findSpecs.by, requires: 'top' },
  ...studySpecs,
  ...sampleSpecs,
};
export const analyzeSpecs = { ...studyInputSpecs, ...studySectionSpecs, ...validationSpecs };

export const analyzeSpecGroups = {
  Validation: validationSpecs,
  Study: { ...studySpecs, ...sampleSpecs, ...studySectionSpecs },
  ...findSpecGroups,
} satisfies SpecGroups;

/** Divides the validated options of `analyze` or `compare` among the stages. */
export async function resolveStudySettings(options: AnalyzeOptions): Promise<StudySettings> {
  return {
    ...(await resolveStages(options)),
    search: pickOptions(options, searchSpecs),
    sampleTop: options.sampleTop,
    study: pickOptions(options, { ...studySpecs, ...studySectionSpecs }),
  };
}

/** Returns the union of every studied measure's `size` best rules. */
export function sampleTopRules(rules: RuleSet, size: number, { study, run }: StudySettings): Promise<RuleSet> {
  return takeTopRuleSample(rules, resolveMeasures(study.measures), size, { nonFinite: study.nonFinite, ...run });
}

/** Returns the rules of `input` that a study describes: those of `findRules`, or with `sampleTop` a sample of them. */
export async function prepareStudyRules(input: Dataset | RuleSet, settings: StudySettings): Promise<RuleSet> {
  return applySampleTop(await findRules(input, settings.search, settings), settings);
}

async function applySampleTop(rules: RuleSet, settings: StudySettings): Promise<RuleSet> {
  return settings.sampleTop === undefined ? rules : sampleTopRules(rules, settings.sampleTop, settings);
}

export interface AnalysisHooks {
  /** Called with the rules before they are studied. */
  onRules?(rules: RuleSet): void;
  /** Whether the caller writes the rules in their order, so that `by` applies without `top`. */
  usesRuleOrder?: boolean;
}

/** Returns an empty, incomplete listing if `error` says that no automatic threshold fits `data`. Otherwise throws it. */
function recoverFromListingLimit(error: unknown, data: Dataset | RuleSet): RuleSet {
  if (!(error instanceof LimitError) || error.code !== 'no-support-fits') throw error;
  const { code, template, params } = error;
  const note = createDiagnostic('listing-refused', 'No rules were listed for the study. {cause}', {
    cause: { code, template, params },
  });
  const load = data.kind === 'rules' ? undefined : data.load;
  return new RuleSetBuilder().build(getTotalWeight(data), {
    kind: 'association',
    complete: false,
    load,
    ...publishNotes([note]),
  });
}

/** Returns the summary of `data`. With a holdout, its rules also have their counts on the held-out rows. */
async function summarizeWithHoldout(data: Dataset, settings: StudySettings): Promise<RuleSet> {
  const { splitData, summarizeData } = await import('./summary.js');
  const rules = await summarizeData(data, settings.search, settings);
  const heldOutData = splitData(data, settings.search, settings)?.heldOut;
  if (!heldOutData) return rules;
  const recounted = await (await import('../coverage/count-rules.js')).countRules(rules, heldOutData, settings.run);
  return addExtras(rules, computeScoreExtras('holdout', recounted.rules, undefined));
}

/** Validates the shortlisted measures, if there is data and `listing` is complete. */
async function validateShortlist(data: Dataset | undefined, listing: RuleSet, study: Study, settings: StudySettings) {
  const studiedMeasures = resolveMeasures(settings.study.measures);
  const measures = study.shortlist.flatMap(({ measure }) => studiedMeasures.filter(({ id }) => id === measure));
  if (!data || !settings.validation.validate || !listing.info.complete || measures.length === 0) {
    return { validation: [], recommendedMeasure: null, notes: [] };
  }
  return (await import('./validate-measures.js')).validateMeasures(data, listing, measures, settings.search, settings);
}

export interface AnalysisResult {
  rules: RuleSet;
  summaryRules: RuleSet;
  study: Study & Recommendations;
  /** The rows that the rules were counted on, if any. They exclude a holdout. */
  data?: Dataset;
}

/** Lists the rules of `input`, summarizes it, studies the rules and validates the shortlisted measures. */
export async function runAnalysis(
  input: Lazy<DataInput | RuleSet>,
  options: AnalyzeOptions,
  { onRules, usesRuleOrder }: AnalysisHooks = {},
): Promise<AnalysisResult> {
  const specs = usesRuleOrder || options?.by === VALUE_EXTRA ? { ...analyzeSpecs, by: findSpecs.by } : analyzeSpecs;
  const validatedOptions = validateOptions(options, specs);
  const settings = await resolveStudySettings(validatedOptions);
  const loaded = await loadInput(input, settings.reading);
  const data = loaded.kind === 'rules' ? undefined : loaded;
  if (!data) checkApplicability(validatedOptions, validationSpecs, 'minedRules');
  const listing = await findRules(loaded, settings.search, settings).catch((error) => {
    // A caller that writes the rules has no use for a result without them.
    if (usesRuleOrder) throw error;
    return recoverFromListingLimit(error, loaded);
  });
  const rules = await applySampleTop(listing, settings);
  onRules?.(rules);
  const summaryRules = data
    ? await summarizeWithHoldout(data, settings)
    : (await import('../summary/rule-set-summary.js')).summarizeRuleSet(rules, {
        alpha: validatedOptions.alpha,
        conditionCount: validatedOptions.searchItems,
      });
  const study = await studyRules(rules, { ...settings.study, ...settings.run });
  const { notes, validation, recommendedMeasure } = await validateShortlist(data, listing, study, settings);
  const recommendations = {
    ...toSummary(summaryRules),
    validation,
    // The summary's test allows for the whole search, so it overrules a measure that was lucky in the folds.
    recommendedMeasure: summaryRules.size > 0 ? recommendedMeasure : null,
  };
  const allNotes = publishNotes([...study.diagnostics, ...notes]);
  const trainingData = data && (await import('./summary.js')).getTrainingData(data, settings.search, settings);
  return { rules, summaryRules, study: { ...recommendations, ...study, ...allNotes }, data: trainingData };
}

/** Finds the few rules worth reading in data or among rules, the measure that holds up, and which measures agree. */
export async function analyze(input: Lazy<DataInput | RuleSet>, options: AnalyzeOptions = {}): Promise<Analysis> {
  const { rules, summaryRules, study } = await runAnalysis(input, options);
  return Object.defineProperties(study, {
    ruleSet: { value: rules },
    summaryRuleSet: { value: summaryRules },
  }) as Analysis;
}
