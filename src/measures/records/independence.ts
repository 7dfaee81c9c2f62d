import { computeCellInformation, computePurity, computeRulePurity } from '../log-math.js';
import type { Cells } from '../measure.js';
import { computeSignedRoot, defineMeasures, PAPER_SOURCE, ZERO_MARGIN } from './shared.js';

/** Returns the fraction of an outcome's entropy that a rule removes. An outcome with probability ≤ ½ has entropy 1. */
function computeInformationRatio(rulePurity: number, outcomeCount: number, n: number): number {
  const prior = 2 * outcomeCount > n ? computePurity(outcomeCount, n) : 0;
  return Math.max(0, (rulePurity - prior) / (1 - prior));
}

function computeTic(cells: Cells): number {
  const { n, na, nb, ma, mb, e, x, z, d } = cells;
  if (na === 0 || mb === 0) return Number.NaN;
  if (d <= 0 || e <= x || z <= x) return 0;
  const rule = computeRulePurity(cells, 'rule');
  const contrapositive = computeRulePurity(cells, 'contrapositive');
  return Math.sqrt(computeInformationRatio(rule, nb, n) * computeInformationRatio(contrapositive, ma, n));
}

function computeYulesY({ e, x, y, z, d }: Cells): number {
  const root = Math.sqrt(d < 0 ? (e * z) / (x * y) : (x * y) / (e * z));
  return (d < 0 ? root - 1 : 1 - root) / (1 + root);
}

/** The paper's descriptive measures of the distance from independence. */
export const independenceMeasures = defineMeasures(
  { subject: 'independence', nature: 'descriptive', source: PAPER_SOURCE },
  [
    {
      id: 'collectiveStrength',
      name: 'Collective Strength',
      rewards: 'have sides that agree, present or absent, more often than by chance',
      formula: '(e + z)·(na·mb + ma·nb) / ((x + y)·(na·nb + ma·mb))',
      range: '[0, ∞]',
      undefinedWhen: 'na·ma = nb·mb = 0',
      infiniteWhen: 'x = y = 0',
      remark:
        'Under this name arules computes e·z·(na·mb + ma·nb) / ((x + y)·(na·nb + ma + mb)), which is not 1 at independence.',
      monotone: true,
      compute: ({ na, nb, ma, mb, e, x, y, z }) => ((e + z) * (na * mb + ma * nb)) / ((x + y) * (na * nb + ma * mb)),
    },
    {
      id: 'conviction',
      name: 'Conviction',
      rewards: 'have many times fewer counter-examples than expected under independence',
      formula: 'na·mb / (n·x)',
      range: '(0, ∞]',
      undefinedWhen: 'na = 0 or nb = n',
      infiniteWhen: 'x = 0',
      monotone: true,
      compute: ({ n, na, mb, x }) => (na * mb) / (n * x),
    },
    {
      id: 'dependency',
      name: 'Dependency',
      rewards: 'have a confidence far from the base rate, in either direction',
      formula: 'abs(d) / (n·na)',
      range: '[0, 1)',
      undefinedWhen: 'na = 0',
      compute: ({ n, na, d }) => Math.abs(d) / (n * na),
    },
    {
      id: 'giniIndex',
      name: 'Gini-index',
      aliases: ['gini'],
      rewards: 'split the data into parts that differ in the consequent, in either direction',
      formula: '2·d² / (n²·na·ma), or 0 if na·ma = 0',
      range: '[0, 0.5]',
      compute: ({ n, na, ma, d }) => (d === 0 ? 0 : (2 * d * d) / (na * ma) / (n * n)),
    },
    {
      id: 'jMeasure',
      name: 'J-measure',
      rewards: 'cover many rows and are informative about the consequent, in either direction',
      formula: '(e/n)·log2(n·e / (na·nb)) + (x/n)·log2(n·x / (na·mb))',
      range: '[0, 0.531)',
      remark: 'In bits. arules uses natural logarithms, so its values are these times ln 2.',
      compute: ({ n, na, nb, mb, e, x, d }) =>
        (computeCellInformation(e, d / (na * nb)) + computeCellInformation(x, -d / (na * mb))) / (n * Math.LN2),
    },
    {
      id: 'kappa',
      name: 'Kappa',
      aliases: ['cohensKappa'],
      rewards: 'have sides that agree beyond chance',
      formula: '2·d / (na·mb + ma·nb)',
      range: '[−1, 1]',
      undefinedWhen: 'na = nb = 0 or na = nb = n',
      monotone: true,
      compute: ({ na, nb, ma, mb, d }) => (2 * d) / (na * mb + ma * nb),
    },
    {
      id: 'klosgen',
      name: 'Klosgen',
      aliases: ['kloesgen'],
      rewards: 'have a confidence above the base rate and high support',
      formula: '√(e/n)·d / (n·na)',
      range: '[−4/27, 0.385)',
      undefinedWhen: 'na = 0',
      compute: ({ n, na, e, d }) => computeSignedRoot(d, (e * d * d) / (na * na) / (n * n * n)),
    },
    {
      id: 'lift',
      name: 'Lift',
      aliases: ['interest'],
      rewards: 'have a confidence many times the base rate',
      formula: 'n·e / (na·nb)',
      range: '[0, n]',
      undefinedWhen: 'na = 0 or nb = 0',
      monotone: true,
      compute: ({ n, na, nb, e }) => (n * e) / (na * nb),
    },
    {
      id: 'loevinger',
      name: 'Loevinger',
      aliases: ['certainty', 'certaintyFactor'],
      rewards: 'avoid most of the counter-examples expected under independence',
      formula: 'd / (na·mb)',
      range: '(−∞, 1]',
      undefinedWhen: 'na = 0 or nb = n',
      monotone: true,
      compute: ({ na, mb, d }) => d / (na * mb),
    },
    {
      id: 'oddsRatio',
      name: 'Odds Ratio',
      rewards: 'multiply the odds of the consequent',
      formula: 'e·z / (x·y)',
      range: '[0, ∞]',
      undefinedWhen: ZERO_MARGIN,
      infiniteWhen: 'x·y = 0',
      monotone: true,
      compute: ({ e, x, y, z }) => (e * z) / (x * y),
    },
    {
      id: 'pavillon',
      name: 'Pavillon',
      aliases: ['addedValue', 'centeredConfidence'],
      rewards: 'have the largest gain in confidence over the base rate',
      formula: 'd / (n·na)',
      range: '(−1, 1)',
      undefinedWhen: 'na = 0',
      monotone: true,
      compute: ({ n, na, d }) => d / (n * na),
    },
    {
      id: 'phiCoefficient',
      name: 'Phi-Coefficient',
      aliases: ['phi'],
      rewards: 'have strongly correlated sides',
      formula: 'd / √(na·nb·ma·mb)',
      range: '[−1, 1]',
      undefinedWhen: ZERO_MARGIN,
      monotone: true,
      compute: ({ na, nb, ma, mb, d }) => computeSignedRoot(d, (d * d) / (na * ma * (nb * mb))),
    },
    {
      id: 'putativeCausalDependency',
      name: 'Putative Causal Dependency',
      rewards: 'exceed the base rate both as stated and as the contrapositive',
      formula: '(d/n)·(3/(2·na) + 2/mb)',
      range: '(−3.5, 2)',
      undefinedWhen: 'na = 0 or nb = n',
      monotone: true,
      compute: ({ n, na, mb, d }) => (d * (3 * mb + 4 * na)) / (na * mb) / (2 * n),
    },
    {
      id: 'tic',
      name: 'TIC',
      rewards: 'reduce entropy both as stated and as the contrapositive',
      formula: '√((1 − Ĥ(e/na)/Ĥ(nb/n))·(1 − Ĥ(z/mb)/Ĥ(ma/n))), or 0 unless d > 0, e > x and z > x',
      range: '[0, 1]',
      undefinedWhen: 'na = 0 or nb = n',
      remark:
        'It is also 0 at equilibrium. It follows the description in the paper, but does not fall in the cluster reported there.',
      monotone: true,
      compute: computeTic,
    },
    {
      id: 'yulesQ',
      name: "Yule's Q",
      aliases: ['yuleQ'],
      rewards: 'multiply the odds of the consequent',
      formula: 'd / (e·z + x·y)',
      range: '[−1, 1]',
      undefinedWhen: ZERO_MARGIN,
      monotone: true,
      compute: ({ e, x, y, z, d }) => d / (e * z + x * y),
    },
    {
      id: 'yulesY',
      name: "Yule's Y",
      aliases: ['yuleY'],
      rewards: 'multiply the odds of the consequent',
      formula: '(√(e·z) − √(x·y)) / (√(e·z) + √(x·y))',
      range: '[−1, 1]',
      undefinedWhen: ZERO_MARGIN,
      monotone: true,
      compute: computeYulesY,
    },
  ],
);
