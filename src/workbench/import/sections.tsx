// The fields of the opening form. Every option of the question has exactly one.
import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';
import type { FileDescription } from '../../api/views/describe-file.js';
import { inputSpecs } from '../../api/views/formatting.js';
import type { SpecRecord } from '../../core/options.js';
import { importMode } from '../store.js';
import { OptionFields } from '../ui/option-fields.js';
import { Panel } from '../ui/panel.js';
import { createPickerRenderer, FilePicker } from './pickers.js';
import {
  dropMainOptions,
  getQuestionSpecs,
  pickQuestionOptions,
  QUESTIONS,
  type Question,
  type QuestionId,
} from './questions.js';
import { type Draft, setOptions, updateDraft } from './state.js';

/** What the file holds, which determines the wording and the main fields of each question. */
export type Content = 'table' | 'baskets' | 'rules';

const ROW_OPTIONS = {
  filter: 'optional: the rows to use',
  derive: 'optional: adds the weekday, month…',
};
const LAYOUT_OPTIONS = {
  id: 'what identifies a basket, such as the order number',
  item: 'the product, then any column whose values become items too',
};
const AMOUNT_OPTIONS = {
  value: 'what a line is worth, such as its quantity times its price',
  weight: 'how many times a row or basket counts',
  category: "each item's categories, the narrowest first",
  taxonomy: 'a CSV file of item,parent rows',
  level: inputSpecs.level.help,
};

const expandDetails = (element: HTMLDetailsElement | null) => void element?.setAttribute('open', '');

function QuestionChoice({ draft, content }: { draft: Draft; content: 'table' | 'baskets' }) {
  const name = useId();
  const selectQuestion = (question: QuestionId) => {
    const options = dropMainOptions(draft.options, QUESTIONS[draft.question][content], QUESTIONS[question][content]);
    updateDraft({ question, options });
  };
  // Only rule sets can be added to a comparison.
  const ids = (Object.keys(QUESTIONS) as QuestionId[]).filter(
    (id) => importMode.value !== 'compare' || QUESTIONS[id].task === 'analyze',
  );
  return (
    <div class="questions" role="radiogroup" aria-label="Question">
      {ids.map((id) => (
        <label key={id} class="question">
          <input type="radio" name={name} checked={id === draft.question} onChange={() => selectQuestion(id)} />
          <b>{QUESTIONS[id][content].title}</b>
          <span class="caption">{QUESTIONS[id][content].caption}</span>
        </label>
      ))}
    </div>
  );
}

function OtherFilesField({ files }: { files: readonly File[] }) {
  const id = useId();
  return (
    <div class="option">
      <label for={id}>Other files</label>
      <FilePicker
        attributes={{ id, name: 'otherFiles', 'aria-describedby': `${id}-help` }}
        files={files}
        isMultiple
        onChange={(otherFiles) => updateDraft({ otherFiles })}
      />
      <p id={`${id}-help`} class="caption">
        each file is then one group
      </p>
    </div>
  );
}

interface SectionsProps {
  draft: Draft;
  description: FileDescription;
  content: Content;
  /** The preview, or the error that prevents it. */
  children: ComponentChildren;
}

export function FormSections({ draft, description, content, children }: SectionsProps) {
  const question: Question = QUESTIONS[draft.question];
  const options = pickQuestionOptions(question, draft.options);
  const renderInput = createPickerRenderer(description, draft, options);
  const unassignedSpecs = new Map(Object.entries(getQuestionSpecs(question)));
  /** Returns the specs of the options in `helpByName` that no earlier call has returned, with that help if it is text. */
  const takeSpecs = (helpByName: object): SpecRecord =>
    Object.fromEntries(
      Object.entries(helpByName).flatMap(([name, help]) => {
        const spec = unassignedSpecs.get(name);
        unassignedSpecs.delete(name);
        return spec ? [[name, typeof help === 'string' ? { ...spec, help } : spec]] : [];
      }),
    );
  const renderFields = (specs: SpecRecord, extraField?: ComponentChildren) =>
    (Object.keys(specs).length > 0 || extraField) && (
      <OptionFields
        specs={specs}
        values={options}
        renderInput={renderInput}
        onChange={(name, value) => setOptions({ [name]: value })}
      >
        {extraField}
      </OptionFields>
    );
  const renderCollapsible = (heading: string, specs: SpecRecord, isExpanded = false) => {
    const setCount = Object.keys(specs).filter((name) => options[name] !== undefined).length;
    return (
      <details key={heading} ref={isExpanded ? expandDetails : undefined}>
        <summary>{setCount > 0 ? `${heading} (${setCount} set)` : heading}</summary>
        {renderFields(specs)}
      </details>
    );
  };

  const { columns, preview } = description;
  const hasDates = columns.some(({ kind }) => kind === 'datePart');
  const { group, ...otherMainOptions } = content === 'rules' ? { group: undefined } : question[content].mainOptions;
  const mainSpecs = takeSpecs({
    ...(columns.length > 0 && group && { group }),
    ...otherMainOptions,
    ...(hasDates && { testAfter: 'optional: test on the rows after this date' }),
  });
  const rowSpecs = takeSpecs(columns.length === 0 ? {} : hasDates ? ROW_OPTIONS : { filter: ROW_OPTIONS.filter });
  const [layoutSpecs, amountSpecs, readingSpecs] = [LAYOUT_OPTIONS, AMOUNT_OPTIONS, inputSpecs].map(takeSpecs);
  const rareGroups = Object.entries(question.specGroups).filter(
    ([heading]) => heading !== 'Study' || importMode.value !== 'compare',
  );
  return (
    <>
      <Panel title="How it was read">
        {children}
        {renderCollapsible('One item per line: the id and item columns', layoutSpecs, preview?.load?.shape === 'long')}
        {renderCollapsible(
          'Read it another way',
          readingSpecs,
          description.error !== undefined && columns.length === 0,
        )}
      </Panel>
      <Panel title={content === 'rules' ? 'Which rules to study' : 'What do you want to know?'}>
        {content !== 'rules' && <QuestionChoice draft={draft} content={content} />}
        {renderFields(mainSpecs, question.task === 'contrast' && <OtherFilesField files={draft.otherFiles} />)}
        {renderFields(rowSpecs)}
        {renderCollapsible('Values, weights and categories', amountSpecs)}
        {rareGroups.map(([heading, specs]) => renderCollapsible(heading, takeSpecs(specs)))}
      </Panel>
    </>
  );
}
