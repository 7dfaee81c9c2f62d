// The questions of the opening form, and the task and options of each.
import { contrastSpecGroups } from '../../api/contrast.js';
import { findSpecGroups } from '../../api/find-rules.js';
import { fitSpecGroups } from '../../api/fit.js';
import type { Task } from '../../api/views/files.js';
import { inputSpecs } from '../../api/views/formatting.js';
import { pickOptions, type SpecGroups, type SpecRecord } from '../../core/options.js';
import { type FormOptions, studyFieldSpecs } from '../option-text.js';

export interface Question {
  task: Task;
  submitLabel: string;
  /** The options of the task, by heading. */
  specGroups: SpecGroups;
  /** The text for a table, and for baskets. */
  table: QuestionText;
  baskets: QuestionText;
}

interface QuestionText {
  title: string;
  caption: string;
  /** The options that are not folded, each with help that replaces that of its spec. */
  mainOptions: Record<string, string>;
  /** An option without which the task would answer another question. */
  requiredOption?: string;
}

const { Mining, Selection, 'Interval rules': intervalSpecs } = findSpecGroups;
const { target: _target, positive: _positive, ...untargetedSpecs } = Mining;
const studyGroups = { Selection, Validation: fitSpecGroups.Validation, Study: studyFieldSpecs };

const CLASS_HELP = 'optional: one value of that column';
const DIFFERENCES = { title: 'What differs between groups', caption: 'Compare groups, periods or files.' };
const GROUP_HELP = 'a column, a period, or one value against the rest';

export const QUESTIONS = {
  associate: {
    task: 'analyze',
    submitLabel: 'Find rules',
    specGroups: { Mining: untargetedSpecs, ...studyGroups },
    table: { title: 'What goes together', caption: 'Values that occur in the same rows.', mainOptions: {} },
    baskets: { title: 'What goes together', caption: 'Items that occur in the same baskets.', mainOptions: {} },
  },
  explain: {
    task: 'analyze',
    submitLabel: 'Find rules',
    specGroups: { Mining, 'Interval rules': intervalSpecs, ...studyGroups },
    table: {
      title: 'What explains a column',
      caption: 'The rows in which an outcome is unusual.',
      mainOptions: { target: 'the outcome to explain', positive: CLASS_HELP },
      requiredOption: 'target',
    },
    baskets: {
      title: 'What explains an item',
      caption: 'The baskets in which an item is likely.',
      mainOptions: { consequentIn: 'one or more items' },
      requiredOption: 'consequentIn',
    },
  },
  contrast: {
    task: 'contrast',
    submitLabel: 'Find differences',
    specGroups: { Mining: contrastSpecGroups.Rules, Selection: contrastSpecGroups.Groups },
    table: { ...DIFFERENCES, mainOptions: { group: GROUP_HELP, target: 'optional: only the rules about this column' } },
    baskets: { ...DIFFERENCES, mainOptions: { group: GROUP_HELP } },
  },
  predict: {
    task: 'fit',
    submitLabel: 'Fit a model',
    specGroups: fitSpecGroups,
    table: {
      title: 'Predict a column',
      caption: 'A tested model that scores new rows.',
      mainOptions: { target: 'the class or number to predict' },
    },
    baskets: { title: 'Predict the next item', caption: 'A tested model that completes a basket.', mainOptions: {} },
  },
} satisfies Record<string, Question>;

export type QuestionId = keyof typeof QUESTIONS;

/** Returns `options` without the main options of `previous` that `next` would fold away, where they would go unseen. */
export function dropMainOptions(options: FormOptions, previous: QuestionText, next: QuestionText): FormOptions {
  const isKept = (name: string) => !(name in previous.mainOptions) || name in next.mainOptions;
  return Object.fromEntries(Object.entries(options).filter(([name]) => isKept(name)));
}

/** Returns the specs of every option that `question` takes. */
export const getQuestionSpecs = ({ specGroups }: Question): SpecRecord =>
  Object.assign({}, inputSpecs, ...Object.values(specGroups));

/** Returns the options that `question` takes. */
export const pickQuestionOptions = (question: Question, options: FormOptions): FormOptions =>
  pickOptions(options, getQuestionSpecs(question));
