// Conditions in plain words.
import { Fragment } from 'preact';
import { conditionText } from '../../api/views/formatting.js';
import type { Condition, DatesCondition, IntervalCondition } from '../../data/condition.js';

function formatBounds({ lower, upper, lowerOpen, upperOpen }: IntervalCondition): string {
  if (lower !== null && upper !== null && !lowerOpen && !upperOpen)
    return lower === upper ? `${lower}` : `from ${lower} to ${upper}`;
  const bounds = [
    lower !== null && `${lowerOpen ? 'above' : 'at least'} ${lower}`,
    upper !== null && `${upperOpen ? 'below' : 'at most'} ${upper}`,
  ];
  return bounds.filter(Boolean).join(' but ') || 'known';
}

const formatDates = ({ from, before }: DatesCondition): string =>
  [from && `on or after ${from}`, before && `before ${before}`].filter(Boolean).join(' but ');

/** Returns what `condition` says of its column, as the text after "is". */
function formatPredicate(condition: Exclude<Condition, { kind: 'item' | 'not' }>): string {
  if (condition.kind === 'equals') return condition.value;
  if (condition.kind === 'interval') return formatBounds(condition);
  if (condition.kind === 'dates') return formatDates(condition);
  if (condition.kind === 'missing') return 'missing';
  const { values } = condition;
  return values.length < 2 ? values.join('') : `${values.slice(0, -1).join(', ')} or ${values.at(-1)}`;
}

function Clause({ condition, isBasket }: { condition: Condition; isBasket: boolean }) {
  const isNegated = condition.kind === 'not';
  const positive = isNegated ? condition.condition : condition;
  if (positive.kind === 'item' || isBasket) {
    return (
      <b>
        {isNegated && 'no '}
        <bdi>{conditionText(positive)}</bdi>
      </b>
    );
  }
  return (
    <b>
      <bdi>{positive.column}</bdi> is {isNegated && 'not '}
      <bdi>{formatPredicate(positive)}</bdi>
    </b>
  );
}

/** `conditions` as clauses, such as "age is at least 30 and town is Leeds", or with `isBasket` as a list of items. */
export function Clauses({ conditions, isBasket }: { conditions: readonly Condition[]; isBasket: boolean }) {
  return conditions.map((condition, index) => (
    <Fragment key={index}>
      {index > 0 && ' and '}
      <Clause condition={condition} isBasket={isBasket} />
    </Fragment>
  ));
}
