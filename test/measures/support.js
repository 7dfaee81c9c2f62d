import { readFileSync } from 'node:fs';
import Papa from 'papaparse';

/** Returns the counts of every valid table with n up to `maxN`. */
export function enumerateTables(maxN) {
  const tables = [];
  for (let n = 1; n <= maxN; n++) {
    for (let na = 0; na <= n; na++) {
      for (let nb = 0; nb <= n; nb++) {
        for (let nab = Math.max(0, na + nb - n); nab <= Math.min(na, nb); nab++) tables.push({ n, na, nb, nab });
      }
    }
  }
  return tables;
}

/** Returns the rows of a CSV fixture, each as its four counts and its other numeric columns. */
export function readFixtureRows(name) {
  const text = readFileSync(new URL(`../fixtures/${name}`, import.meta.url), 'utf8');
  const { data } = Papa.parse(text, { header: true, skipEmptyLines: true, transform: Number });
  return data.map(({ kind: _kind, n, na, nb, nab, ...values }) => ({ counts: { n, na, nb, nab }, values }));
}

/** Returns the error in units of max(1, |expected|). NaN and infinities must match exactly. */
export function computeError(actual, expected) {
  if (Number.isFinite(actual) && Number.isFinite(expected)) {
    return Math.abs(actual - expected) / Math.max(1, Math.abs(expected));
  }
  return Object.is(actual, expected) ? 0 : Infinity;
}
