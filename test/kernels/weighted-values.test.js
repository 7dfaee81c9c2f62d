import { expect, test } from 'vitest';
import { WeightedValues } from '../../src/kernels/weighted-values.js';

/** Returns the integers from `first` to `first + length - 1`, in descending order and with weight 1. */
function createRange(first, length) {
  const values = Float64Array.from({ length }, (_, index) => first + length - 1 - index);
  return new WeightedValues(values, new Float64Array(length).fill(1));
}

const createBinning = ({ min, max }, count) => ({ count, min, max, perUnit: count / (max - min) });

test('instances are independent when their calls are interleaved', () => {
  const small = createRange(0, 100);
  // This instance grows the kernel's memory and needs two chunks.
  const large = createRange(1000, 600_000);
  expect(small.computeBinsAndMoments(createBinning(small, 4))[0]).toBe((100 ** 2 - 1) / 12);
  large.computeBinsAndMoments(createBinning(large, 2));
  expect(small.getWeightBelowBin(2)).toBe(50);
  expect(small.findOrderStatistics([0, 30, 99])).toEqual([0, 30, 99]);
  expect(large.findOrderStatistics([0, 450_000])).toEqual([1000, 451_000]);
});

test('findOrderStatistics preserves the bins when it subdivides one', () => {
  const values = createRange(0, 200_000);
  values.computeBinsAndMoments(createBinning(values, 2));
  expect(values.findOrderStatistics([5, 150_000])).toEqual([5, 150_000]);
  expect(values.getWeightBelowBin(1)).toBe(100_000);
  expect(values.findOrderStatistics([5, 150_000])).toEqual([5, 150_000]);
});
