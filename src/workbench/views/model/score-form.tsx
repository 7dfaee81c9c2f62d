import { useId } from 'preact/hooks';
import { formatRatio, formatValue } from '../../../core/text.js';
import type { ModelInput } from '../../../models/inputs.js';
import type { Contribution, ItemPrediction, ModelPrediction } from '../../../models/predictions.js';
import type { ModelSummary } from '../../engine/queries.js';
import { useQuery } from '../../engine/use-query.js';
import { getResultSignal } from '../../store.js';
import { Clauses } from '../../ui/clauses.js';
import { Combobox, MultiCombobox, type Suggestion } from '../../ui/combobox.js';
import { Notes } from '../../ui/facts.js';
import { Panel } from '../../ui/panel.js';
import { QueryResult } from '../../ui/status.js';
import { useDebounced } from '../../ui/use-debounced.js';

const MAX_LISTED_CLASSES = 6;

const formatWeight = (weight: number): string => `${weight < 0 ? '−' : '+'}${Math.abs(weight)}`;

const listSuggestions = ({ values }: { values: string[] }): Suggestion[] => values.map((value) => [value]);

function InputField({ input, text, onInput }: { input: ModelInput; text: string; onInput(text: string): void }) {
  const id = useId();
  const attributes = { id, placeholder: input.kind === 'date' ? 'YYYY-MM-DD' : 'missing' };
  const unit = input.kind === 'number' && input.unit ? ` (${input.unit})` : '';
  return (
    <div class="field">
      <label for={id}>{input.name + unit}</label>
      {input.kind === 'category' ? (
        <Combobox
          attributes={attributes}
          listSuggestions={() => listSuggestions(input)}
          value={text}
          onChange={onInput}
        />
      ) : (
        <input
          {...attributes}
          type="text"
          autocomplete="off"
          value={text}
          onInput={({ currentTarget }) => onInput(currentTarget.value)}
        />
      )}
    </div>
  );
}

function ContributionItem({ rule, weight, weights }: Contribution) {
  const terms = Object.entries(weights ?? { '': weight }).map(([name, term]) => `${formatWeight(term)} ${name}`.trim());
  return (
    <li>
      <span>
        <Clauses conditions={rule.antecedent} isBasket={false} />
      </span>
      <span class="weight">{terms.join(', ')}</span>
    </li>
  );
}

function RowPrediction({ target, prediction }: { target?: string; prediction: ModelPrediction }) {
  const { prediction: value, probabilities = {}, rules } = prediction;
  const ranking = Object.entries(probabilities).sort(([, a], [, b]) => b - a);
  return (
    <>
      <div class="prediction" role="status">
        <span class="caption">
          Predicted <bdi>{target}</bdi>
        </span>
        <output>{typeof value === 'number' ? formatValue(value, 6) : value}</output>
        {ranking.slice(0, MAX_LISTED_CLASSES).map(([name, probability]) => (
          <div key={name} class="probability">
            <bdi>{name}</bdi>
            <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
              <rect width={probability} height="1" />
            </svg>
            <span>{formatRatio(probability)}</span>
          </div>
        ))}
      </div>
      <h3>{rules.length > 0 ? 'The rules that it meets' : 'It meets no rule'}</h3>
      {rules.length > 0 && (
        <ul class="contributions">
          {rules.map((contribution, index) => (
            <ContributionItem key={index} {...contribution} />
          ))}
        </ul>
      )}
    </>
  );
}

function Suggestions({ prediction: { suggestions } }: { prediction: ItemPrediction }) {
  return (
    <div class="prediction" role="status">
      <span class="caption">Suggested next</span>
      <ol class="suggestions">
        {suggestions.map(({ item, rule }) => (
          <li key={item}>
            <bdi>{item}</bdi>{' '}
            <span class="caption">
              {rule ? (
                <>
                  goes with <Clauses conditions={rule.antecedent} isBasket />
                </>
              ) : (
                'a best seller'
              )}
            </span>
          </li>
        ))}
      </ol>
    </div>
  );
}

/** Scores what the user enters. The entries stay out of the URL, which a saved report stores. */
export function ScoreForm({ result: { inputs, info } }: { result: ModelSummary }) {
  const texts = getResultSignal<ReadonlyMap<string, string>>('scored row', new Map());
  const basket = getResultSignal<readonly string[]>('scored basket', []);
  const basketId = useId();
  const debouncedTexts = useDebounced(texts.value);
  const itemInput = inputs.find((input) => input.kind === 'items');
  const query = useQuery('scoreRow', { row: itemInput ? basket.value : Object.fromEntries(debouncedTexts) });
  return (
    <Panel
      title={itemInput ? 'Score a basket' : 'Score a row'}
      caption={itemInput ? 'Add items to see what the model suggests.' : 'An empty field is a missing value.'}
    >
      {itemInput ? (
        <div class="field">
          <label for={basketId}>Basket</label>
          <MultiCombobox
            attributes={{ id: basketId }}
            listSuggestions={() => listSuggestions(itemInput)}
            value={basket.value}
            onChange={(items) => (basket.value = items)}
          />
        </div>
      ) : (
        <div class="score-fields">
          {inputs.map((input) => (
            <InputField
              key={input.name}
              input={input}
              text={texts.value.get(input.name) ?? ''}
              onInput={(text) => (texts.value = new Map(texts.value).set(input.name, text))}
            />
          ))}
        </div>
      )}
      <QueryResult query={{ ...query, isBusy: query.isBusy || texts.value !== debouncedTexts }}>
        {(score) => (
          <>
            {score.kind === 'items' ? (
              <Suggestions prediction={score.prediction} />
            ) : (
              <RowPrediction target={info.target} prediction={score.prediction} />
            )}
            <Notes notes={score.diagnostics} />
          </>
        )}
      </QueryResult>
    </Panel>
  );
}
