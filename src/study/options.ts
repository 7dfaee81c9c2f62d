import {
  defineBooleanOption,
  defineChoiceOption,
  defineIntegerOption,
  defineNumberOption,
  type OptionSpecs,
} from '../core/options.js';
import { type SeedOptions, seedSpecs } from '../core/random.js';
import { type Counts, findCountError } from '../measures/measure.js';
import { createCountsOption, createMeasureListOption, type MeasureRef } from '../measures/options.js';

export const DEFAULT_TAU = 0.85;
export const METHOD_NAMES = { pearson: 'Pearson', spearman: 'Spearman', kendall: 'Kendall' };

export interface CorrelationOptions extends SeedOptions {
  /** The correlation behind the matrix and the graphs. The shortlist always uses Spearman's. Default: pearson. */
  method?: 'pearson' | 'spearman' | 'kendall';
  /**
   * `pairwise` correlates two measures over the rules on which both have a usable value. `paper` sets every other
   * value to zero, and is only for comparing with the ARQAT paper. Default: pairwise.
   */
  nonFinite?: 'pairwise' | 'paper';
}

export interface GraphOptions {
  /** Measures agree when |ρ| is at least this. Default: 0.85. */
  tau?: number;
  /** Measures are uncorrelated when |ρ| is at most this. Default: 1.96 / √rules. */
  theta?: number;
  /** The significance level from which `theta` follows. Default: 0.05. */
  thetaAlpha?: number;
}

export interface StudyOptions extends CorrelationOptions, GraphOptions {
  /** The measures to study. Default: the paper's 36. */
  measures?: readonly MeasureRef[];
}

export const studySpecs: OptionSpecs<StudyOptions> = {
  measures: createMeasureListOption("the measures to study, or all (default: the paper's 36)"),
  method: defineChoiceOption('the correlation of the matrix and graphs (default: pearson)', [
    'pearson',
    'spearman',
    'kendall',
  ]),
  tau: defineNumberOption('measures agree when |ρ| is at least this (default: 0.85)', 0, 1),
  theta: defineNumberOption('measures are uncorrelated when |ρ| is at most this (default: 1.96/√rules)', 0, 1),
  thetaAlpha: {
    ...defineNumberOption('the significance level from which θ is derived (default: 0.05)', 1e-9, 1, 'A'),
    conflictsWith: ['theta'],
  },
  nonFinite: defineChoiceOption(
    'skip infinite and undefined values, or zero them as the paper did (default: pairwise)',
    ['pairwise', 'paper'],
  ),
  ...seedSpecs,
};

export interface StudySectionOptions {
  /** The number of best rules to give for each shortlisted measure. Default: 3, and in the command 0. */
  best?: number;
  /** Adds this many rules of the consensus ranking, in which each shortlisted measure has one vote. */
  consensus?: number;
  /** Adds the rules that no other rule dominates on all of these measures. */
  pareto?: readonly MeasureRef[];
  /** Adds response curves, the clusters at every τ, and stability under resampling. */
  sensitivity?: boolean;
  /** The number of resamples for `sensitivity`. Default: 50. */
  resamples?: number;
  /** The rule whose response curves `sensitivity` gives. Default: the first of the consensus ranking. */
  curves?: Counts;
}

const curvesSpec = createCountsOption('the rule whose response curves are computed (default: the best by consensus)');

export const studySectionSpecs: OptionSpecs<StudySectionOptions> = {
  best: defineIntegerOption("give the study in full, with each shortlisted measure's best N rules", 0),
  consensus: {
    ...defineIntegerOption('add the K rules that the shortlisted measures rank best together'),
    placeholder: 'K',
  },
  pareto: createMeasureListOption('add the rules that no rule dominates on all of these measures'),
  sensitivity: defineBooleanOption('add response curves, clusters at every τ and stability under resampling'),
  resamples: {
    ...defineIntegerOption('the number of resamples in the sensitivity analysis (default: 50)'),
    requires: 'sensitivity',
  },
  curves: {
    ...curvesSpec,
    expects: 'the four counts n,na,nb,nab of a possible rule, such as 100,20,40,15',
    parse(value) {
      const counts = curvesSpec.parse(value);
      return counts && !findCountError(counts) ? counts : undefined;
    },
    requires: 'sensitivity',
  },
};

export interface SampleOptions {
  /** Studies only the union of every measure's best K rules: the paper's sample R′. */
  sampleTop?: number;
}

export const sampleSpecs: OptionSpecs<SampleOptions> = {
  sampleTop: { ...defineIntegerOption("study only the union of every measure's best K rules"), placeholder: 'K' },
};
