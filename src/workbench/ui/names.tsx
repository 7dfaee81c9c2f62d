import { type ComponentChildren, Fragment } from 'preact';
import { conditionText } from '../../api/views/formatting.js';
import type { Condition } from '../../data/condition.js';
import type { Rule } from '../../rules/rule-set.js';
import { getMeasure, selectedMeasure, selectedRule } from '../study-state.js';

/** A measure's name, as a button that opens its detail. */
export function MeasureName({ id, variant = 'link' }: { id: string; variant?: 'link' | 'chip' }) {
  return (
    <button type="button" class={variant} onClick={() => (selectedMeasure.value = id)}>
      {getMeasure(id).name}
    </button>
  );
}

export function MeasureChips({ ids }: { ids: readonly string[] }) {
  return (
    <span class="chips">
      {ids.map((id) => (
        <MeasureName key={id} id={id} variant="chip" />
      ))}
    </span>
  );
}

function RuleSide({ conditions, prefix }: { conditions: readonly Condition[]; prefix?: ComponentChildren }) {
  if (conditions.length === 0) return <span class="conjunction">(always)</span>;
  return conditions.map((condition, index) => (
    <Fragment key={index}>
      {index > 0 && <span class="conjunction"> and </span>}
      <span class="condition">
        {index === 0 && prefix}
        <bdi>{conditionText(condition)}</bdi>
      </span>
    </Fragment>
  ));
}

export function RuleText({ rule }: { rule: Pick<Rule, 'antecedent' | 'consequent'> }) {
  return (
    <span class="rule">
      <RuleSide conditions={rule.antecedent} />{' '}
      <b>
        <RuleSide conditions={rule.consequent} prefix={<span class="arrow">→ </span>} />
      </b>
    </span>
  );
}

/** A rule's text, as a button that opens its detail. */
export function RuleLink({ rule }: { rule: Pick<Rule, 'antecedent' | 'consequent'> & { index: number } }) {
  return (
    <button type="button" class="link" onClick={() => (selectedRule.value = rule.index)}>
      <RuleText rule={rule} />
    </button>
  );
}
