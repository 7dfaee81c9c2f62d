import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SegmentCounter } from '../../src/kernels/segment-counts.js';

function createBitset(masks, bit) {
  const bits = new Int32Array(Math.ceil(masks.length / 32));
  for (const [row, mask] of masks.entries()) bits[row >> 5] |= ((mask >> bit) & 1) << row;
  return bits;
}

test('SegmentCounter agrees with a count of the rows, wherever the segments end', async () => {
  // Bit `id` of a row's mask is set if the row meets condition `id`. Bit 3 is the scope.
  const segments = fc.array(fc.array(fc.nat(15), { maxLength: 150, size: 'max' }), { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(segments, async (masksBySegment) => {
    const masks = masksBySegment.flat();
    const starts = [0];
    for (const { length } of masksBySegment) starts.push(starts.at(-1) + length);
    const countRows = (required) => masksBySegment.map((list) => list.filter((mask) => !(required & ~mask)).length);
    const counter = new SegmentCounter(Int32Array.from(starts), (id) => createBitset(masks, id));
    expect([...counter.loadRows([0, 1])]).toEqual(countRows(0b0011));
    expect([...counter.countCommonRows(2)]).toEqual(countRows(0b0111));
    expect([...counter.loadRows([1], createBitset(masks, 3))]).toEqual(countRows(0b1010));
    expect([...counter.countCommonRows(0)]).toEqual(countRows(0b1011));
    expect([...counter.loadRows([], new Int32Array(Math.ceil(masks.length / 32)).fill(-1))]).toEqual(countRows(0));
  });
  await fc.assert(property, { seed: 1 });
});
