import { type Annotated, createDiagnostic } from '../../core/diagnostics.js';
import { UsageError } from '../../core/errors.js';
import type { RunOptions } from '../../core/run.js';
import type { Dataset } from '../../data/dataset.js';
import { allMeasures } from '../../measures/catalogue.js';
import type { ContingencyTables, Measure } from '../../measures/measure.js';
import { resolveMeasures } from '../../measures/options.js';
import { addExtras } from '../../rules/extras.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { computeTheta } from '../../study/clustering/theta.js';
import type { AttributeBins } from '../../study/distribution/attribute-bins.js';
import type { TargetHistogram } from '../../study/distribution/target-histograms.js';
import type { StudyOptions, StudySectionOptions } from '../../study/options.js';
import { type Study, studyRules } from '../../study/study.js';
import type { Recommendations } from '../../summary/recommendations.js';
import type { ShapeOptions } from '../inference/shape-options.js';

/** A rule set to include in a report. */
export interface NamedRules {
  name: string;
  rules: RuleSet;
  /** The data that the rules were mined from. A report stores only binned counts of it. */
  data?: Dataset;
  /** The study of these rules, if already computed. The result of `analyze` also brings its summary. */
  study?: Study & Partial<Recommendations>;
  /** If `rules` is a subset, the contingency tables of the full set. */
  tables?: ContingencyTables;
}

/** The result of some filters, recorded while the rows and all the rules were at hand. */
export interface SavedSelection extends Annotated {
  /** Identifies the filters. */
  key: string;
  /** The number of selected rules, including any that the report excludes. */
  size: number;
  /** The indexes of the selected rules, in the order of the selection. */
  indexes: Int32Array;
  extras: Record<string, Float64Array>;
}

/** A rule set with everything that the workbench displays. Saved reports store these keys. */
export interface StudiedSet extends NamedRules {
  study: Study & Partial<Recommendations>;
  /** The study options that `study` does not record. */
  settings: Pick<StudyOptions, 'nonFinite' | 'seed' | 'theta' | 'thetaAlpha'>;
  /** The section options that `study` was computed with. They are the defaults of the views. */
  sections?: Omit<StudySectionOptions, 'pareto' | 'sensitivity'> & { pareto?: string[] };
  /** The custom measures, which are not in the catalogue. */
  ownMeasures: Measure[];
  /** The `ignoreColumns` option. A report's notes may name these columns. */
  ignoredColumns: readonly string[];
  /** What the report excludes, one sentence each. */
  omissions: string[];
  /** In a report of interval rules, the binned counts that replace `data`. */
  bins?: AttributeBins;
  /** In a report with a numeric target, its binned counts for each rule of the summary. */
  targetHistograms?: TargetHistogram[];
  /** Whether the set was read from a report, and so lacks its rows and its closed boxes. */
  isReport?: boolean;
  /** In a report whose rules do not determine it, 1 for each rule that is redundant in the full set. */
  redundancy?: Uint8Array;
  savedSelections?: SavedSelection[];
  /** The command line that reproduces these rules. */
  command?: string;
}

function getSectionOptions({ best, consensus, pareto, sensitivity }: Study): StudiedSet['sections'] {
  return {
    best: best[0]?.rules.length,
    consensus: consensus?.rules.length,
    pareto: pareto?.measures,
    resamples: sensitivity?.resampling.resamples,
    curves: sensitivity?.curves.rule === undefined ? sensitivity?.curves.counts : undefined,
  };
}

/** Returns `set` with its study, which is computed from `options` unless `set` has one. */
export async function createStudiedSet(
  set: NamedRules,
  options: StudyOptions & Pick<ShapeOptions, 'ignoreColumns'> & RunOptions = {},
): Promise<StudiedSet> {
  const { nonFinite, seed, thetaAlpha } = options;
  const study = set.study ?? (await studyRules(set.rules, { ...options, best: 0 }, set.tables));
  const { threshold } = study.uncorrelated;
  const theta = options.theta ?? (threshold === computeTheta(study.rules, thetaAlpha) ? undefined : threshold);
  return {
    ...set,
    study,
    settings: { nonFinite, seed, theta, thetaAlpha },
    sections: getSectionOptions(study),
    ownMeasures: resolveMeasures(options.measures).filter(
      ({ id }) => !allMeasures.some((builtIn) => builtIn.id === id),
    ),
    ignoredColumns: options.ignoreColumns ?? [],
    omissions: [],
  };
}

/** Returns the built-in or custom measures with these `ids`. Default: the measures of the study. */
export function getSetMeasures({ study, ownMeasures }: StudiedSet, ids?: readonly string[]): Measure[] {
  const requestedIds = ids ?? study.measures.map(({ id }) => id);
  return resolveMeasures(requestedIds.map((id) => ownMeasures.find((custom) => custom.id === id) ?? id));
}

/** Whether `set` holds only some of the rules that its study describes. */
export const isPartial = ({ rules, study }: StudiedSet): boolean => rules.size < study.rules;

/** Creates the error that the report of `set` cannot perform `action` as the command would. */
export function createUnavailableError(set: StudiedSet, action: string): UsageError {
  const reason = isPartial(set)
    ? createDiagnostic('report-partial', 'only {size} of {total|rule}, and no rows', {
        size: set.rules.size,
        total: set.study.rules,
      })
    : { literal: 'no rows and no closed boxes' };
  return new UsageError(
    'unavailable-in-report',
    'This report cannot {action}. It holds {reason}: open the data file, or use the command.',
    { action: { literal: action }, reason },
  );
}

/** Returns the contingency tables of the full set, including the rules that a report excludes, if `set` has them. */
export const findFullTables = (set: StudiedSet): ContingencyTables | undefined =>
  set.tables ?? (isPartial(set) ? undefined : set.rules.getTables());

/** Like `findFullTables`, but throws UsageError if `set` lacks them. */
export function getFullTables(set: StudiedSet): ContingencyTables {
  const tables = findFullTables(set);
  if (!tables) throw createUnavailableError(set, 'compute this on all the rules');
  return tables;
}

/** The extra that carries each rule's index in its set through a selection. */
export const INDEX_EXTRA = '\0index';

export const indexRules = (rules: RuleSet): RuleSet =>
  addExtras(rules, { [INDEX_EXTRA]: new Float64Array(rules.size).map((_, index) => index) });
