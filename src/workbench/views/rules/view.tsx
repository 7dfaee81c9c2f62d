import { SegmentedControl } from '../../ui/controls.js';
import { RocFigure } from '../class-figures.js';
import { hasRuleSelection, viewMode } from '../rule-list-state.js';
import { AllRules } from './all-rules.js';
import { BestRules } from './best-rules.js';
import { GroupedRules } from './grouped-matrix.js';
import { ConsensusRules, ParetoRules } from './multi-measure.js';

const VIEW_MODES = {
  all: { title: 'All rules', View: AllRules },
  best: { title: 'Best of a group', View: BestRules },
  consensus: { title: 'Consensus', View: ConsensusRules },
  pareto: { title: 'Pareto front', View: ParetoRules },
  matrix: { title: 'Grouped matrix', View: GroupedRules },
};
const modeChoices = Object.entries(VIEW_MODES).map(
  ([id, { title }]) => [id as keyof typeof VIEW_MODES, title] as const,
);

export function RulesView() {
  const { View } = VIEW_MODES[viewMode.value];
  return (
    <>
      <div class="view-modes">
        <SegmentedControl
          label="Which rules"
          choices={modeChoices}
          value={viewMode.value}
          onChange={(id) => (viewMode.value = id)}
        />
      </div>
      {hasRuleSelection() && View !== AllRules && View !== GroupedRules && (
        <p class="notice">This list is chosen from all the rules: the search and the filters do not apply to it.</p>
      )}
      <View />
      <RocFigure />
    </>
  );
}
