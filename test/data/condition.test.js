import { expect, test } from 'vitest';
import { UsageError } from '../../src/core/errors.js';
import { conditionText } from '../../src/data/condition.js';

test.each([undefined, null, 'milk', {}, { kind: 'not' }])('conditionText throws UsageError for %j', (condition) => {
  expect(() => conditionText(condition)).toThrow(UsageError);
});
