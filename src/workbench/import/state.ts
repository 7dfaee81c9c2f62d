import { batch, signal } from '@preact/signals';
import { engine } from '../engine/client.js';
import type { SelectedFile } from '../engine/file-queries.js';
import type { QueryState } from '../engine/use-query.js';
import { createHistorySignal, fragment } from '../history.js';
import { type FormOptions, formatError } from '../option-text.js';
import { importMode, refreshResult, restoreResult } from '../store.js';
import { replaceState } from '../url-state.js';
import type { QuestionId } from './questions.js';

/** A selected file with the current values of the import form. */
export interface Draft extends SelectedFile {
  /** The file's path in the displayed command line. */
  path: string;
  question: QuestionId;
  /** Changes with `taxonomyFile`, so that a file with the same name is read again. */
  taxonomyId?: number;
  /** The further groups of a contrast. */
  otherFiles: File[];
  /** Submits the form on mount. */
  autoStart?: boolean;
}

export const draft = createHistorySignal<Draft>();

/** The draft of the active set, if it was mined in this page. */
export const activeDraft = createHistorySignal<Draft>();

let nextFileId = 0;

export function editDraft(nextDraft: Draft): void {
  batch(() => {
    draft.value = nextDraft;
    importMode.value ??= 'study';
    reportQuery.value = { isBusy: false };
  });
}

/** Completes Back or Forward. In place of a discarded result, opens the form that computes it again. */
export function restoreScreen(): void {
  if (restoreResult()) return;
  draft.value = activeDraft.value;
  importMode.value = 'study';
}

export function updateDraft(changes: Partial<Draft>): void {
  draft.value = draft.value && { ...draft.value, ...changes };
}

/** Sets or, where a value is undefined, clears options of the draft. A new `target` clears its class. */
export function setOptions(changes: FormOptions): void {
  updateDraft({
    options: { ...draft.value?.options, ...changes, ...('target' in changes && { positive: changes.positive }) },
  });
}

export function setTaxonomyFile(taxonomyFile: File | undefined): void {
  updateDraft({
    taxonomyFile,
    taxonomyId: nextFileId++,
    options: { ...draft.value?.options, taxonomy: taxonomyFile?.name },
  });
}

function createDraft(file: File, path: string, options: FormOptions = {}): Draft {
  return { id: nextFileId++, file, path, options, question: options.target ? 'explain' : 'associate', otherFiles: [] };
}

/** Opens a report, or the form. Several data files become the groups of a contrast. */
export function openFiles(files: FileList | null | undefined): void {
  const [file, ...otherFiles] = files ?? [];
  if (!file) return;
  if (/\.html?$/i.test(file.name)) {
    importMode.value ??= 'study';
    draft.value = undefined;
    void openReport(file);
  } else if (otherFiles.length > 0 && importMode.value !== 'compare') {
    editDraft({ ...createDraft(file, file.name), question: 'contrast', otherFiles });
  } else editDraft(createDraft(file, file.name));
}

export const EXAMPLES = [
  {
    name: 'mushroom.csv',
    title: 'Mushroom',
    description: 'Association rules among the traits of 8,124 mushrooms.',
    credit: 'Jeff Schlimmer, from The Audubon Society Field Guide',
    options: {},
  },
  {
    name: 'wine.csv',
    title: 'Wine',
    description: 'Interval rules that tell three cultivars apart by 13 measurements.',
    credit: 'M. Forina and others',
    options: { target: 'class' },
  },
  {
    name: 'iris.csv',
    title: 'Iris',
    description: 'Interval rules for three species, from four lengths.',
    credit: 'R. A. Fisher and Edgar Anderson',
    options: { target: 'class' },
  },
];

export function openExample({ name, options }: (typeof EXAMPLES)[number]): void {
  const gzipped = Uint8Array.fromBase64(document.getElementById(name)?.textContent ?? '');
  const file = new File([gzipped], `${name}.gz`);
  editDraft({ ...createDraft(file, `examples/${name}`, options), autoStart: true });
}

/** Makes the whole page a drop target for files. */
export function enableFileDrop(): void {
  const hasFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes('Files') ?? false;
  const setHighlight = (isActive: boolean) => document.body.classList.toggle('dropping', isActive);
  addEventListener('dragover', (event) => {
    if (hasFiles(event)) event.preventDefault();
    setHighlight(hasFiles(event));
  });
  addEventListener('dragleave', () => setHighlight(false));
  addEventListener('drop', (event) => {
    if (hasFiles(event)) event.preventDefault();
    setHighlight(false);
    openFiles(event.dataTransfer?.files);
  });
}

/** The state of `openReport`. */
export const reportQuery = signal<QueryState<never>>({ isBusy: false });

/** Opens a report from this page's embedded payload, or from an HTML file. */
export async function openReport(source: string | File): Promise<void> {
  const append = importMode.value === 'compare';
  reportQuery.value = { isBusy: true };
  try {
    const savedState = await engine.runQuery('loadReport', { source, append });
    await refreshResult(() => {
      // For the embedded report, a URL fragment takes precedence over the saved state.
      if (typeof source === 'string' ? savedState && !fragment.value : !append) replaceState(savedState);
      if (!append) activeDraft.value = undefined;
      importMode.value = undefined;
      reportQuery.value = { isBusy: false };
    });
  } catch (error) {
    reportQuery.value = { isBusy: false, error: formatError(error) };
  }
}
