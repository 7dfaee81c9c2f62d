import { effect } from '@preact/signals';
import { render } from 'preact';
import { App } from './app.js';
import { retainFocus } from './focus.js';
import { startHistory } from './history.js';
import { enableFileDrop, openReport, restoreScreen } from './import/state.js';
import { result } from './store.js';

startHistory(restoreScreen);
const report = document.getElementById('report')?.textContent;
if (report) void openReport(report);
enableFileDrop();
effect(() => {
  document.title = [result.value?.name, 'Rulescope'].filter(Boolean).join(' · ');
});
const root = document.getElementById('app') as HTMLElement;
retainFocus(root);
render(<App />, root);
