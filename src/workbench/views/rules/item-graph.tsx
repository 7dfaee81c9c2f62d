import { formatExactTerm } from '../../../api/views/search.js';
import type { ListedRule } from '../../../api/views/top-rules.js';
import { drawItemGraph, toItemGraphRule } from '../../../charts/item-graph.js';
import { openDetail, selectedRule } from '../../study-state.js';
import { Figure } from '../../ui/figure.js';
import { navigateTo } from '../../url-state.js';

function handleMarkClick(mark: DOMStringMap): void {
  const { item } = mark;
  if (item === undefined) openDetail(mark);
  else navigateTo({ rules: undefined, show: undefined, search: formatExactTerm(item) });
}

export function ItemGraph({ rules }: { rules: readonly ListedRule[] }) {
  const selected = selectedRule.value;
  if (rules.length === 0) return null;
  return (
    <Figure
      title="Items of the rules in view"
      caption="Choose a dot to see its rule, or an item to list all its rules."
      draw={(width) => drawItemGraph(rules.map(toItemGraphRule), { width, selected })}
      dependencies={[rules.map(({ index }) => index).join(), selected]}
      onMarkClick={handleMarkClick}
    />
  );
}
