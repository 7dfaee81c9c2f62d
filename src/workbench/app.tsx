import { batch } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import { ContrastDescriber } from '../api/views/contrast.js';
import { pluralize } from '../core/text.js';
import type { ResultSummary } from './engine/queries.js';
import { ImportForm } from './import/form.js';
import { activeDraft, draft, editDraft, reportQuery } from './import/state.js';
import { Welcome } from './import/welcome.js';
import { formatError } from './option-text.js';
import { SaveReport } from './save-report.js';
import { importMode, result } from './store.js';
import { activeSet } from './study-state.js';
import { isDark, toggleTheme } from './theme.js';
import { getRowNoun, Notes } from './ui/facts.js';
import { EmptyState, ErrorAlert, ProgressIndicator } from './ui/status.js';
import { TabList, TabPanel } from './ui/tabs.js';
import { createChoiceParam, navigateTo } from './url-state.js';
import { ContrastView } from './views/contrast/view.js';
import { DetailDrawer } from './views/detail/drawer.js';
import { VIEWS } from './views/index.js';
import { ModelView } from './views/model/view.js';

const VIEW_IDS = Object.keys(VIEWS) as (keyof typeof VIEWS)[];
const activeView = createChoiceParam('view', VIEW_IDS);

const selectView = (id: keyof typeof VIEWS) => navigateTo({ view: id === VIEW_IDS[0] ? undefined : id });

function cancelImport(): void {
  batch(() => {
    draft.value = undefined;
    importMode.value = undefined;
    reportQuery.value = { isBusy: false };
  });
}

function ErrorBoundary({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary(reportError);
  return error ? <ErrorAlert>This view failed to render: {formatError(error)}</ErrorAlert> : children;
}

function AppBar({ showsResult }: { showsResult: boolean }) {
  const minedDraft = activeDraft.value;
  return (
    <header class="bar">
      <div class="brand">
        <svg
          viewBox="0 0 24 24"
          width="24"
          height="24"
          fill="none"
          stroke="currentColor"
          stroke-width="2"
          aria-hidden="true"
        >
          <circle cx="12" cy="12" r="10" />
          <path d="M6.500 12h10.500m-4-4 4 4-4 4" stroke-linecap="round" stroke-linejoin="round" />
        </svg>
        <span>Rulescope</span>
      </div>
      {showsResult && result.value?.kind === 'study' && (
        <TabList
          tabs={VIEW_IDS.map((id) => [id, VIEWS[id].title] as const)}
          selected={activeView.value}
          onSelect={selectView}
        />
      )}
      <div class="actions">
        <button
          type="button"
          class="quiet"
          aria-label={isDark.value ? 'Use light colours' : 'Use dark colours'}
          onClick={toggleTheme}
        >
          <svg viewBox="0 0 24 24" width="18" height="18" stroke="currentColor" stroke-width="2" aria-hidden="true">
            <circle cx="12" cy="12" r="9" fill="none" />
            <path d="M12 3a9 9 0 0 1 0 18z" fill="currentColor" />
          </svg>
        </button>
        {showsResult && (
          <>
            <button type="button" onClick={() => (importMode.value = 'study')}>
              Open
            </button>
            {minedDraft && (
              <button type="button" onClick={() => editDraft(minedDraft)}>
                Options
              </button>
            )}
            <SaveReport />
          </>
        )}
        {!showsResult && result.value && (
          <button type="button" onClick={cancelImport}>
            Back to the {result.value.kind === 'study' ? 'rules' : result.value.kind}
          </button>
        )}
      </div>
    </header>
  );
}

function Omissions({ omissions }: Pick<ResultSummary, 'omissions'>) {
  return omissions.length > 0 ? <p class="notice">{omissions.join(' ')}</p> : null;
}

function StudyScreen() {
  const { name, study, omissions, ruleCount } = activeSet.value;
  const { title, View } = VIEWS[activeView.value];
  return (
    <TabPanel selected={activeView.value}>
      <div class="about caption">
        {activeView.value !== 'overview' && <h1 class="visually-hidden">{title}</h1>}
        <b>{name}</b> · {pluralize(study.rules, study.info.kind === 'interval' ? 'interval rule' : 'rule')} from{' '}
        {pluralize(study.transactions, getRowNoun(study.info.load))}
      </div>
      {!study.complete && <p class="notice error">A limit stopped the search, so some rules are missing.</p>}
      <Omissions omissions={omissions} />
      {ruleCount === 0 && !(activeView.value === 'overview' && study.summary?.length) ? (
        <EmptyState>
          <h2>There are no rules to show</h2>
          <Notes notes={study.info.diagnostics} />
        </EmptyState>
      ) : (
        <ErrorBoundary key={activeView.value}>
          <View />
          <DetailDrawer />
        </ErrorBoundary>
      )}
    </TabPanel>
  );
}

function ResultScreen({ summary }: { summary: ResultSummary }) {
  if (summary.kind === 'study') return <StudyScreen />;
  const rowCount = summary.kind === 'model' ? summary.n : summary.contrast.groups.reduce((sum, { n }) => sum + n, 0);
  const rowNoun =
    summary.kind === 'model'
      ? getRowNoun(summary.info.load)
      : new ContrastDescriber(summary.contrast, summary.groupedBy).rowNoun;
  return (
    <div class="view">
      <div class="about caption">
        <b>{summary.name}</b> · a {summary.kind} from {pluralize(rowCount, rowNoun)}
      </div>
      <Omissions omissions={summary.omissions} />
      <ErrorBoundary>
        {summary.kind === 'model' ? <ModelView result={summary} /> : <ContrastView result={summary} />}
      </ErrorBoundary>
    </div>
  );
}

function ImportScreen() {
  const { isBusy, error } = reportQuery.value;
  if (draft.value) return <ImportForm key={draft.value.id} draft={draft.value} />;
  if (isBusy) return <ProgressIndicator label="Opening the report" />;
  return (
    <>
      {error && <ErrorAlert>{error}</ErrorAlert>}
      <Welcome />
    </>
  );
}

export function App() {
  const summary = importMode.value === undefined ? result.value : undefined;
  return (
    <>
      <AppBar showsResult={summary !== undefined} />
      <main>{summary ? <ResultScreen key={summary.resultId} summary={summary} /> : <ImportScreen />}</main>
    </>
  );
}
