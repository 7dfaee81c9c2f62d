import { expect, test } from 'vitest';
import { RulescopeError } from '../../../src/core/errors.js';
import { createRandom } from '../../../src/core/random.js';
import { findCountError } from '../../../src/measures/measure.js';
import { basketSample, decodeRuleFile, encodeRuleFile, intervalSample } from './support.js';

const SAMPLES = {
  'native.csv': await encodeRuleFile(basketSample, 'csv'),
  'native.jsonl': await encodeRuleFile(basketSample, 'jsonl'),
  'native.pmml': await encodeRuleFile(basketSample, 'pmml'),
  'native.parquet': await encodeRuleFile(basketSample, 'parquet'),
  'interval.csv': await encodeRuleFile(intervalSample, 'csv'),
  'interval.jsonl': await encodeRuleFile(intervalSample, 'jsonl'),
  'handwritten.csv': 'rule;n;na;nb;nabbar\na & b -> c;1.000;200;300;50\na -> b;1.000;400;250;200\n',
  'arules.csv': `"rules","support","confidence","coverage","lift","count"
"1","{} => {b}",0.652173913043478,0.652173913043478,1,1,15
"2","{7\\" pie,x=[1,5)} => {t}",0.173913043478261,1,0.173913043478261,3.28571428571429,4\n`,
  'mlxtend.csv': `,antecedents,consequents,antecedent support,consequent support,support,confidence,lift
0,"frozenset({'m', 'j\\xa0'})",frozenset({'b'}),${[6 / 23, 15 / 23, 4 / 23, 4 / 6, 92 / 90]}\n`,
};
const TOKENS = [
  ...'"\'\\,;{}[]()<>&=\n-.e09',
  'null',
  '[]',
  '{}',
  '1e999',
  '1e-320',
  'true',
  '"x"',
  '\\U00110000',
  '__proto__',
];

function mutate(bytes, random) {
  const randomInteger = (limit) => Math.floor(random() * limit);
  const offset = randomInteger(bytes.length);
  const token = TOKENS[randomInteger(TOKENS.length)];
  const spliceBytes = (inserted, removed) =>
    Buffer.concat([bytes.subarray(0, offset), Buffer.from(inserted), bytes.subarray(offset + removed)]);
  const swapValue = () => {
    const text = bytes.toString('latin1');
    return Buffer.from(text.slice(0, offset) + text.slice(offset).replace(/\[[^[\]]*\]|[\d.]+|"\w+"/, token), 'latin1');
  };
  const mutations = [
    () => bytes.subarray(0, offset),
    () => spliceBytes([randomInteger(256)], 1),
    () => spliceBytes('', 1 + randomInteger(12)),
    () => spliceBytes(token, 0),
    swapValue,
    swapValue,
  ];
  return mutations[randomInteger(mutations.length)]();
}

test.each(Object.keys(SAMPLES))('a corrupted %s gives valid rules or a one-line error', async (name) => {
  const random = createRandom(11);
  let rejectedCount = 0;
  for (let iteration = 0; iteration < 600; iteration++) {
    let bytes = mutate(Buffer.from(SAMPLES[name]), random);
    if (iteration % 3 === 0) bytes = mutate(bytes, random);
    const result = await decodeRuleFile(name, bytes, { shape: 'rules' }).catch((error) => error);
    if (result instanceof Error) {
      expect(result, `${result.stack}\n${bytes}`).toBeInstanceOf(RulescopeError);
      expect(result.message).not.toContain('\n');
      rejectedCount++;
    } else {
      for (const rule of result) expect(findCountError(rule)).toBeUndefined();
      for (const values of Object.values(result.extras)) expect(values).toHaveLength(result.size);
    }
  }
  expect(rejectedCount).toBeGreaterThan(100);
});

test.each(['native.parquet', 'native.pmml'])('%s truncated anywhere is an error', async (name) => {
  const bytes = SAMPLES[name];
  for (let length = 1; length < bytes.length - 1; length += 37) {
    await expect(decodeRuleFile(name, bytes.subarray(0, length), { shape: 'rules' })).rejects.toThrow(RulescopeError);
  }
});
