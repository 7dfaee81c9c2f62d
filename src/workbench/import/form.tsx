import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { FileDescription } from '../../api/views/describe-file.js';
import { inputSpecs } from '../../api/views/formatting.js';
import type { Diagnostic } from '../../core/diagnostics.js';
import { UsageError } from '../../core/errors.js';
import { pickOptions } from '../../core/options.js';
import type { RunOptions } from '../../core/run.js';
import { EngineClient } from '../engine/client.js';
import { useAction, useQuery } from '../engine/use-query.js';
import { formatCommandLine, formatMessage } from '../option-text.js';
import { importMode, result, runTask } from '../store.js';
import { CommandLine } from '../ui/controls.js';
import { Panel } from '../ui/panel.js';
import { ErrorAlert, ProgressIndicator } from '../ui/status.js';
import { useDebounced } from '../ui/use-debounced.js';
import { FilePreview } from './preview.js';
import { getQuestionSpecs, pickQuestionOptions, QUESTIONS, type Question } from './questions.js';
import { listRemedies } from './remedies.js';
import { ScreenHeading } from './screen-heading.js';
import { type Content, FormSections } from './sections.js';
import { activeDraft, type Draft, draft, setOptions, updateDraft } from './state.js';

const EMPTY_DESCRIPTION: FileDescription = { columns: [], items: [] };

/** Returns the task that `draft` describes, with its command line. */
function createTaskRequest({ id, file, path, taxonomyFile, question, ...rest }: Draft) {
  const { task } = QUESTIONS[question];
  const options = pickQuestionOptions(QUESTIONS[question], rest.options);
  const otherFiles = task === 'contrast' ? rest.otherFiles : [];
  const command = formatCommandLine(task, [path, ...otherFiles.map(({ name }) => name)], options);
  return { task, id, file, taxonomyFile, otherFiles, options, command };
}

async function submitDraft(miner: EngineClient, submitted: Draft, content: Content, runOptions: RunOptions) {
  const request = createTaskRequest(submitted);
  const question: Question = QUESTIONS[submitted.question];
  const option = content === 'rules' ? undefined : question[content].requiredOption;
  if (option !== undefined && request.options[option] === undefined)
    throw new UsageError('missing-outcome', 'This question needs {option}.', { option: { option } });
  const isComparing = importMode.value === 'compare';
  const previous = activeDraft.value;
  await runTask(miner, request, runOptions, {
    keepsView: !result.value || (previous?.id === submitted.id && previous.question === submitted.question),
    updateState() {
      if (!isComparing) activeDraft.value = submitted;
      draft.value = undefined;
      importMode.value = undefined;
    },
  });
  scrollTo(0, 0);
}

/** Returns what the file holds. While it cannot be read, that is the last known content, if any. */
function useContent({ preview }: FileDescription): Content | undefined {
  const content = useRef<Content>(undefined);
  const shape = preview?.load?.shape;
  if (shape) content.current = shape === 'table' || shape === 'rules' ? shape : 'baskets';
  return content.current;
}

export function ImportForm({ draft: currentDraft }: { draft: Draft }) {
  const [cancelCount, setCancelCount] = useState(0);
  // Mining has a separate worker, so that Cancel can terminate it without losing the open sets.
  const miner = useMemo(() => new EngineClient(), [cancelCount]);
  useEffect(() => () => miner.terminate(), [miner]);
  const form = useRef<HTMLFormElement>(null);
  const submitButton = useRef<HTMLButtonElement>(null);

  const { id, file, taxonomyFile, options, command } = createTaskRequest(currentDraft);
  const readingJson = JSON.stringify({
    options: { ...pickOptions(options, inputSpecs), target: options.target },
    taxonomyId: currentDraft.taxonomyId,
  });
  const debouncedJson = useDebounced(readingJson);
  const fileQuery = useQuery('describeFile', { id, file, taxonomyFile, ...JSON.parse(debouncedJson) }, miner);
  const description = fileQuery.result ?? EMPTY_DESCRIPTION;
  const isReading = fileQuery.isBusy || readingJson !== debouncedJson;
  const knownContent = useContent(description);
  const content = knownContent ?? 'table';

  // An error applies only to the draft that was submitted.
  const submittedDraft = useRef<Draft>(undefined);
  const [taskQuery, startTask] = useAction((runOptions) => {
    submittedDraft.current = draft.value;
    return submitDraft(miner, draft.value as Draft, content, runOptions);
  });
  useEffect(() => {
    if (!currentDraft.autoStart) return;
    updateDraft({ autoStart: false });
    startTask();
  }, []);
  const readingDiagnostic = description.error ?? fileQuery.diagnostic;
  const readingError = description.error ? formatMessage(description.error) : fileQuery.error;
  const taskError = submittedDraft.current === currentDraft ? taskQuery.error : undefined;

  const focusField = (name: string) => {
    const field = form.current?.querySelector<HTMLElement>(`[name="${name}"]`);
    field?.closest('details')?.setAttribute('open', '');
    field?.scrollIntoView({ block: 'center' });
    field?.focus();
    field?.click();
  };
  const renderRefusal = (message: string, diagnostic: Diagnostic | undefined, onApply?: () => void) => (
    <div class="refusal">
      <ErrorAlert>{message}</ErrorAlert>
      {diagnostic &&
        listRemedies(diagnostic, getQuestionSpecs(QUESTIONS[currentDraft.question]), options).map((remedy) => (
          <button
            key={remedy.label}
            type="button"
            onClick={() => {
              if ('field' in remedy) return focusField(remedy.field);
              setOptions(remedy.changes);
              submitButton.current?.focus({ preventScroll: true });
              onApply?.();
            }}
          >
            {remedy.label}
          </button>
        ))}
    </div>
  );
  // Once the file has been read, the field at fault can be far from the preview, so the sticky bar shows the error.
  const readingRefusal = !taskError && readingError && renderRefusal(readingError, readingDiagnostic);
  return (
    <form
      ref={form}
      class="import-form stack"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        if (!taskQuery.isBusy) startTask();
      }}
    >
      <div class="controls heading">
        <ScreenHeading>{currentDraft.path}</ScreenHeading>
        <button type="button" onClick={() => (draft.value = undefined)}>
          Choose another file
        </button>
      </div>
      <FormSections draft={currentDraft} description={description} content={content}>
        <div class="query-result" aria-busy={isReading}>
          {description.preview && <FilePreview preview={description.preview} />}
          {!knownContent && readingRefusal}
          {readingError && (knownContent || taskError) && (
            <p class="caption">The file cannot be read with these options.</p>
          )}
          {!fileQuery.result && !fileQuery.error && <ProgressIndicator progress={fileQuery.progress} />}
        </div>
      </FormSections>
      <Panel title="The same in a terminal">
        <CommandLine text={command} />
      </Panel>
      <div class="submit-bar">
        {taskError ? renderRefusal(taskError, taskQuery.diagnostic, startTask) : knownContent && readingRefusal}
        {taskQuery.isBusy && (
          <>
            <ProgressIndicator label="Starting" progress={taskQuery.progress} />
            <button
              type="button"
              onClick={() => {
                setCancelCount(cancelCount + 1);
                submitButton.current?.focus();
              }}
            >
              Cancel
            </button>
          </>
        )}
        <button key="submit" ref={submitButton} type="submit" class="primary" aria-disabled={taskQuery.isBusy}>
          {content === 'rules' ? 'Study these rules' : QUESTIONS[currentDraft.question].submitLabel}
        </button>
      </div>
    </form>
  );
}
