import { useState } from 'preact/hooks';
import type { SubsetParams } from '../../../api/views/subsets.js';
import { formatCount } from '../../../core/text.js';
import { engine } from '../../engine/client.js';
import { useAction } from '../../engine/use-query.js';
import { formatFlags } from '../../option-text.js';
import { importMode, refreshResult } from '../../store.js';
import { activeSet } from '../../study-state.js';
import { Select } from '../../ui/controls.js';
import { ErrorAlert, ProgressIndicator } from '../../ui/status.js';
import { activeFilters } from '../rule-list-state.js';

const SAMPLE_SIZES = [10, 30, 100, 300, 1000, 3000, 10_000, 100_000];
/** The size of the ARQAT paper's samples. */
const DEFAULT_SAMPLE_SIZE = 1000;

/** The controls that add another rule set, or a sample of the studied one. */
export function AddSetControls() {
  const ruleCount = activeSet.value.ruleCount;
  const filters = activeFilters.value;
  const sizes = SAMPLE_SIZES.filter((size) => size < ruleCount);
  const hasFilters = Object.keys(filters).length > 0;
  const [chosenKind, setKind] = useState<SubsetParams['kind']>('best');
  const kind = chosenKind === 'filtered' && !hasFilters ? 'best' : chosenKind;
  const [size, setSize] = useState(
    SAMPLE_SIZES.findLast((sampleSize) => sampleSize <= DEFAULT_SAMPLE_SIZE && 20 * sampleSize <= ruleCount) ??
      SAMPLE_SIZES[0],
  );
  const [{ isBusy, progress, error }, addSubset] = useAction(async (runOptions) => {
    const params = kind === 'filtered' ? { kind, filters, name: `Kept by${formatFlags(filters)}` } : { kind, size };
    await engine.runQuery('addSubset', params, runOptions);
    await refreshResult();
  });
  return (
    <>
      <div class="controls">
        <button type="button" class="primary" onClick={() => (importMode.value = 'compare')}>
          Add a rule set…
        </button>
        {sizes.length > 0 && (
          <>
            <Select<SubsetParams['kind']>
              label="Or a sample of this one"
              choices={[
                ['best', 'The best rules by each measure'],
                ['random', 'Rules drawn at random'],
                ...(hasFilters ? [['filtered', 'The rules that the filters keep'] as const] : []),
              ]}
              value={kind}
              onChange={setKind}
            />
            {kind !== 'filtered' && (
              <Select
                label="How many"
                choices={sizes.map((sampleSize) => [String(sampleSize), formatCount(sampleSize)])}
                value={String(size)}
                onChange={(value) => setSize(Number(value))}
              />
            )}
            <button type="button" disabled={isBusy} onClick={addSubset}>
              Add the sample
            </button>
          </>
        )}
      </div>
      {isBusy && <ProgressIndicator label="Sampling" progress={progress} />}
      {error && <ErrorAlert>{error}</ErrorAlert>}
    </>
  );
}
