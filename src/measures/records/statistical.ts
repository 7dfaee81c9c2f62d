import {
  computeBinomialComplement,
  computeBinomialLogOdds,
  computeFisherComplement,
  computeFisherLogOdds,
} from '../exact-tests.js';
import { computeRulePurity } from '../log-math.js';
import type { Cells } from '../measure.js';
import { computeSignedRoot, defineMeasures, PAPER_SOURCE } from './shared.js';

function computeEntropicIntensity(cells: Cells, alpha: 1 | 2): number {
  if (2 * cells.x >= cells.na || 2 * cells.x >= cells.mb) return 0;
  const rule = computeRulePurity(cells, 'rule');
  const contrapositive = computeRulePurity(cells, 'contrapositive');
  const meanPurity = Math.sqrt(rule * contrapositive);
  // With purity c = 1 − H, the factor 1 − H² is c·(2 − c).
  const inclusion = alpha === 1 ? meanPurity : Math.sqrt(meanPurity * Math.sqrt((2 - rule) * (2 - contrapositive)));
  return Math.sqrt(inclusion * computeFisherComplement(cells));
}

const EII_REMARK = 'It is classed with II, though it varies at independence and is 0 at equilibrium.';

/** The paper's measures that grow with the amount of evidence. */
export const statisticalMeasures = defineMeasures(
  { subject: 'independence', nature: 'statistical', source: PAPER_SOURCE },
  [
    {
      id: 'eii1',
      name: 'EII',
      aliases: ['entropicImplicationIntensity'],
      rewards: 'are significant and have almost no counter-examples',
      formula: '√(II·√((1 − H(x/na))·(1 − H(x/mb)))), or 0 if 2·x ≥ min(na, mb)',
      range: '[0, 1)',
      remark: EII_REMARK,
      monotone: true,
      compute: (cells) => computeEntropicIntensity(cells, 1),
    },
    {
      id: 'eii2',
      name: 'EII 2',
      rewards: 'are significant and have few counter-examples',
      formula: '√(II·∜((1 − H(x/na)²)·(1 − H(x/mb)²))), or 0 if 2·x ≥ min(na, mb)',
      range: '[0, 1)',
      remark: EII_REMARK,
      monotone: true,
      compute: (cells) => computeEntropicIntensity(cells, 2),
    },
    {
      id: 'ii',
      name: 'II',
      aliases: ['implicationIntensity', 'hyperConfidence'],
      rewards: 'have significantly fewer counter-examples than expected under independence',
      formula: 'P(X > x), where X is hypergeometric: the number of counter-examples under independence',
      range: '[0, 1)',
      remark:
        "It is 1 minus Fisher's p. At independence it is near ½ but not constant, because the distribution is discrete.",
      monotone: true,
      compute: computeFisherComplement,
      rankKey: computeFisherLogOdds,
    },
    {
      id: 'ipee',
      name: 'IPEE',
      rewards: 'have a confidence significantly above 50%',
      formula: 'P(K > x), where K is binomial with na trials and probability ½',
      range: '[0, 1)',
      subject: 'equilibrium',
      remark: 'At equilibrium it is near ½ but not constant, because the distribution is discrete.',
      monotone: true,
      compute: computeBinomialComplement,
      rankKey: computeBinomialLogOdds,
    },
    {
      id: 'lerman',
      name: 'Lerman',
      rewards: 'have more examples than expected under independence, by many standard deviations',
      formula: 'd / √(n·na·nb)',
      range: '[−√n/2, √n)',
      undefinedWhen: 'na = 0 or nb = 0',
      monotone: true,
      compute: ({ n, na, nb, d }) => computeSignedRoot(d, (d * d) / (na * nb) / n),
    },
    {
      id: 'ruleInterest',
      name: 'Rule Interest',
      aliases: ['piatetskyShapiro'],
      rewards: 'have the most examples in excess of independence',
      formula: 'd / n',
      range: '[−n/4, n/4]',
      monotone: true,
      compute: ({ n, d }) => d / n,
    },
  ],
);
