import { expect, onTestFinished, test, vi } from 'vitest';
import { WorkBudget } from '../../../src/mining/intervals/work-budget.js';

test('work is charged to every ancestor, and a child never has more left than its parent', () => {
  const parent = new WorkBudget(100);
  const [first, second] = [parent.createChild(80), parent.createChild(80)];
  first.createChild(Infinity).chargeWork(50);
  expect([parent, first, second].map((budget) => budget.remainingWork)).toEqual([50, 30, 50]);
  expect([parent, first, second].map((budget) => budget.spentWork)).toEqual([50, 50, 0]);
});

test('a child gets a fraction of the remaining time, and no time past the deadline of its parent', () => {
  vi.useFakeTimers({ now: 1000 });
  onTestFinished(() => vi.useRealTimers());
  const parent = new WorkBudget(Infinity, 5000);
  const child = parent.createChild(Infinity, 1 / 4);
  vi.setSystemTime(2000);
  expect([child.isPastDeadline, parent.isPastDeadline]).toEqual([true, false]);
  vi.setSystemTime(6000);
  expect(parent.createChild(Infinity, 1 / 2).deadline).toBe(5000);
  expect(new WorkBudget().createChild(1, 1 / 3).deadline).toBe(Infinity);
});
