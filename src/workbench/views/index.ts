import { CompareView } from './compare/view.js';
import { CorrelationView } from './correlation.js';
import { OverviewView } from './overview.js';
import { RuleSetView } from './rule-set.js';
import { RulesView } from './rules/view.js';
import { SensitivityView } from './sensitivity.js';

/** The tabs in order, keyed by their URL ids. The first is the default. */
export const VIEWS = {
  overview: { title: 'Overview', View: OverviewView },
  set: { title: 'Rule set', View: RuleSetView },
  correlation: { title: 'Correlation', View: CorrelationView },
  rules: { title: 'Rules', View: RulesView },
  sensitivity: { title: 'Sensitivity', View: SensitivityView },
  compare: { title: 'Compare', View: CompareView },
};
