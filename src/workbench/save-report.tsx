import { useEffect, useRef, useState } from 'preact/hooks';
import { MIN_REPORT_ROWS } from '../api/views/formatting.js';
import { engine } from './engine/client.js';
import { useAction } from './engine/use-query.js';
import { fragment } from './history.js';
import { result } from './store.js';
import { Switch } from './ui/controls.js';
import { Notes } from './ui/facts.js';
import { saveFile } from './ui/save.js';
import { QueryResult } from './ui/status.js';
import { activeFilters } from './views/rule-list-state.js';

/** Returns the HTML of this page, unrendered, with `payload` as its report. */
function createReportBlob(payload: string): Blob {
  const scripts = Array.from(document.querySelectorAll('body > script'), (script) =>
    script.id === 'report' ? `<script type="text/plain" id="report">${payload}</${'script'}>` : script.outerHTML,
  );
  const noScript = document.querySelector('noscript')?.outerHTML;
  const prefix = `<!doctype html>\n<html lang="en">${document.head.outerHTML}<body><div id="app"></div>${noScript}`;
  return new Blob([prefix, ...scripts, '</body></html>\n'], { type: 'text/html' });
}

function SaveDialog({ onClose }: { onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const [keepSmallRules, setKeepSmallRules] = useState(false);
  const [saveQuery, saveReport] = useAction(async () => {
    const { text, diagnostics } = await engine.runQuery('encodeReport', {
      state: fragment.value,
      filters: activeFilters.value,
      keepSmallRules,
    });
    saveFile(`${result.value?.name.replace(/\.\w+$/, '')} report`, 'html', createReportBlob(text));
    if (diagnostics.length === 0) dialog.current?.close();
    return diagnostics;
  });
  return (
    <dialog onClose={onClose} ref={dialog} aria-labelledby="save-report">
      <div class="stack">
        <h2 id="save-report">Save as a report</h2>
        <p>
          One HTML file that opens on this view, to keep or to send. It holds the rules and their counts, and none of
          your rows.
        </p>
        <Switch
          label={`Keep rules on fewer than ${MIN_REPORT_ROWS} rows, which can disclose those rows`}
          value={keepSmallRules}
          onChange={setKeepSmallRules}
        />
        <QueryResult query={saveQuery}>{(notes) => <Notes notes={['Saved.', ...notes]} />}</QueryResult>
        <div class="actions">
          <button type="button" onClick={() => dialog.current?.close()}>
            Close
          </button>
          <button type="button" class="primary" disabled={saveQuery.isBusy} onClick={saveReport}>
            Save
          </button>
        </div>
      </div>
    </dialog>
  );
}

/** A button that opens the dialog for saving the result and the URL state as a report. */
export function SaveReport() {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <button type="button" class="primary" onClick={() => setIsOpen(true)}>
        Save report
      </button>
      {isOpen && <SaveDialog onClose={() => setIsOpen(false)} />}
    </>
  );
}
