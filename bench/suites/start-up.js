// Small jobs, as multiples of the time that Node takes to start.
import { cliPath, computeMedian, getDataPath, printTable, timeProcess } from '../harness.js';

const ROUNDS = 31;

export function runSuite() {
  const groceries = getDataPath('basket/groceries.csv');
  const commands = {
    "`node -e ''`": ['-e', ''],
    '`--version`': [cliPath, '--version'],
    '`mine groceries.csv`': [cliPath, 'mine', groceries],
    '`analyze groceries.csv`': [cliPath, 'analyze', groceries],
    '`analyze groceries.csv --min-count 10`': [cliPath, 'analyze', groceries, '--min-count', 10],
    '`analyze groceries.dat --min-count 10`': [
      cliPath,
      'analyze',
      getDataPath('fimi/groceries.dat'),
      '--min-count',
      10,
    ],
    '`intervals iris.csv`': [cliPath, 'intervals', getDataPath('numeric/iris.csv'), '--target', 'class'],
  };
  // The commands are interleaved, so that drift in machine speed affects them equally.
  const timeRound = () =>
    Object.values(commands).map((args) => timeProcess(process.execPath, args, { runs: 1 }).seconds);
  const rounds = Array.from({ length: ROUNDS }, timeRound);
  const seconds = Object.keys(commands).map((_, index) => computeMedian(rounds.map((round) => round[index])));
  printTable(
    'Start-up, whole process',
    Object.keys(commands).map((Command, index) => ({
      Command,
      ms: Math.round(1000 * seconds[index]),
      'Ratio to bare Node': seconds[index] / seconds[0],
    })),
  );
}
