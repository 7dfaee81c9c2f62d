import { expect, test } from 'vitest';
import { ContrastDescriber } from '../../src/contrast/describer.js';

test.each([
  ['activity=run', 'the rest'],
  ['activity', 'rest'],
])('grouped by %s, the group "rest" has the label "%s"', (groupedBy, expected) => {
  expect(new ContrastDescriber({ groups: [{ name: 'rest', n: 10 }] }, groupedBy).getLabel('rest')).toBe(expected);
});
