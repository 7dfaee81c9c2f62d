// Default runs on extreme inputs: the time to the first progress, the longest silence and the total time.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { getExtremeInput } from '../extreme-inputs.js';
import { cliPath, printTable, projectRoot } from '../harness.js';

const TIMEOUT_MS = 60_000;
const OUTCOMES = { 0: 'answer', 1: 'refusal', 3: 'partial answer' };
const TARGET = '--target target';
const GROUP = '--group target';

const JOBS = {
  'numeric-5000': [`analyze ${TARGET}`, `fit ${TARGET}`, `contrast ${GROUP}`],
  'binary-3000': ['analyze'],
  'categorical-3000': [`mine ${TARGET}`],
  'columns-50000': [`intervals ${TARGET}`],
  'classes-100': [`fit ${TARGET}`, `contrast ${GROUP}`],
  'classes-500': [`analyze ${TARGET}`, `fit ${TARGET}`],
  'classes-1000': [`intervals ${TARGET}`, `contrast ${GROUP}`],
  'categories-100000': [`analyze ${TARGET}`],
  'baskets-5000': ['analyze', 'fit'],
  'basket-100000': ['analyze', 'mine --min-count 1'],
  dense: ['analyze', 'mine --itemsets closed', 'mine --top 10', 'mine --min-count 1'],
  identical: ['analyze'],
  nested: ['analyze', 'mine --itemsets maximal'],
};

function timeJob(path, commandLine) {
  const args = ['--require', join(projectRoot, 'bench/trace-progress.cjs'), cliPath, ...commandLine.split(' '), path];
  const { status, stderr } = spawnSync(process.execPath, args, {
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  if (!(status in OUTCOMES)) throw new Error(`${commandLine} ${path} timed out or exited with ${status}.\n${stderr}`);
  const { writeSeconds, totalSeconds } = JSON.parse(stderr);
  const times = [...writeSeconds, totalSeconds];
  return {
    outcome: OUTCOMES[status],
    'first progress (s)': times[0],
    'longest silence (s)': Math.max(...times.map((time, index) => time - (times[index - 1] ?? 0))),
    'total (s)': totalSeconds,
  };
}

export async function runSuite() {
  const rows = [];
  for (const [input, commandLines] of Object.entries(JOBS)) {
    const path = await getExtremeInput(input);
    rows.push(...commandLines.map((command) => ({ input, command: `\`${command}\``, ...timeJob(path, command) })));
  }
  printTable('Extreme inputs, whole process', rows);
}
