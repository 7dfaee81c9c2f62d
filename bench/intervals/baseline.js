// Runs one search for relevant rules in Rulescope and in the C++ implementation of the published method.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { intervals, read } from '../../dist/node.js';
import { getCachedFile, getPeerScriptPath, timeProcess } from '../harness.js';

/** Each implementation repeats a search for about this long, and reports its minimum time. */
const REPEAT_MILLISECONDS = 200;
const MIN_RUNS = 5;

function compileBaseline() {
  const source = getPeerScriptPath('interval-baseline.cpp');
  const version = createHash('sha1').update(readFileSync(source)).digest('hex').slice(0, 8);
  const compile = (path) => execFileSync('g++', ['-O3', '-march=native', '-std=c++17', '-o', path, source]);
  return getCachedFile(`interval-baseline-${version}`, compile);
}

/** Returns the baseline's counts, its minimum search time in milliseconds, and the seconds of one whole process. */
async function runBaseline(path, { positive, minCount, maxFpCount, modalities }) {
  const program = await compileBaseline();
  const eqmod = modalities === 'all' ? 0 : modalities;
  const args = [path, '--positive', positive, '--minsup', minCount, '--maxfp', maxFpCount, '--eqmod', eqmod];
  const { seconds, stdout } = timeProcess(program, args, { runs: 1 });
  const firstRun = JSON.parse(stdout);
  // The first search includes page faults, so even a slow search is repeated.
  const repeat =
    firstRun.ms > 1000 ? 2 : Math.min(1000, Math.max(MIN_RUNS, Math.floor(REPEAT_MILLISECONDS / firstRun.ms)));
  const repeatedRun = JSON.parse(execFileSync(program, [...args, '--repeat', repeat].map(String)));
  return { ...firstRun, ms: Math.min(firstRun.ms, repeatedRun.ms), seconds };
}

/** Computes the baseline's checksum over the true and false positives of `rules`. */
function computeDigest(rules) {
  let digest = 0;
  for (let rule = 0; rule < rules.size; rule++) {
    const hash = Math.imul(rules.nab[rule], 1_000_002) + rules.na(rule);
    digest = (digest + Math.imul(hash, hash)) >>> 0;
  }
  return digest;
}

/**
 * Runs the baseline with at most 10% false positives. The returned `timeSearch(extraOptions)` gives Rulescope's minimum
 * search time in milliseconds, and asserts that its rules equal the baseline's.
 */
export async function prepareComparison(path, { positive, minCount, minPercent, modalities }) {
  const table = await read(path, { target: 'class' });
  const unconstrainedRules = await intervals(table, { target: 'class', positive, minSupport: 1, modalities: 1 });
  const positives = unconstrainedRules.nb(0);
  const options = {
    target: 'class',
    positive,
    minCount: minCount ?? Math.ceil((minPercent * positives) / 100),
    maxFpCount: Math.floor((unconstrainedRules.n - positives) / 10),
    modalities,
  };
  const baseline = await runBaseline(path, options);

  async function timeSearch(extraOptions = {}, minRuns = MIN_RUNS) {
    let minMilliseconds = Infinity;
    let rules;
    for (
      let run = 0, deadline = performance.now() + REPEAT_MILLISECONDS;
      run < minRuns || performance.now() < deadline;
      run++
    ) {
      const startTime = performance.now();
      rules = await intervals(table, { ...options, ...extraOptions });
      minMilliseconds = Math.min(minMilliseconds, performance.now() - startTime);
    }
    assert.deepEqual([rules.size, computeDigest(rules)], [baseline.relevant, baseline.digest], path);
    return { ms: minMilliseconds, rules };
  }
  return { options, baseline, timeSearch };
}
