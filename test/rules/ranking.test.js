import { expect, test } from 'vitest';
import { findTopRulesByValues } from '../../src/rules/ranking.js';
import { createRuleSet } from '../support/rules.js';

test('ties in value go to the count, the confidence, the length and the text, in any order of the rules', () => {
  const ranking = [
    { antecedent: ['h'], na: 50, nab: 10, value: 9 },
    { antecedent: ['g'], na: 50, nab: 30, value: 5 },
    { antecedent: ['f'], na: 30, nab: 20, value: 5 },
    { antecedent: ['d'], na: 40, nab: 20, value: 5 },
    { antecedent: ['e'], na: 40, nab: 20, value: 5 },
    { antecedent: ['a', 'b'], na: 40, nab: 20, value: 5 },
    { antecedent: ['j'], na: 10, nab: 0, value: 0 },
    { antecedent: ['i'], na: 0, nab: 0, value: 0 },
    { antecedent: ['c'], na: 40, nab: 40, value: Number.NaN },
  ].map((spec) => ({ ...spec, consequent: ['z'], nb: 50 }));
  for (const specs of [ranking, ranking.toReversed()]) {
    const values = Float64Array.from(specs, ({ value }) => value);
    for (let k = 1; k <= ranking.length + 1; k++) {
      const top = findTopRulesByValues(createRuleSet(100, specs), values, k);
      expect(Array.from(top, (rule) => specs[rule])).toEqual(ranking.slice(0, k));
    }
  }
});
