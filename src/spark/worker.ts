// node spark-worker.mjs STEP SETTINGS   Runs one step on one partition, from standard input to standard output.
import { pipeline } from 'node:stream/promises';
import { createDiagnostic } from '../core/diagnostics.js';
import { RulescopeError } from '../core/errors.js';
import { formatFailureLine } from './lines.js';
import { runStep, type StepName } from './steps/index.js';

const [step, settings] = process.argv.slice(2);
const chunks = process.stdin[Symbol.asyncIterator]();
/** An iterable without `return`, so that a loop that exits early does not close standard input. */
const input = { [Symbol.asyncIterator]: () => ({ next: () => chunks.next() }) };
try {
  const rows = runStep(step as StepName, input, JSON.parse(Buffer.from(settings, 'base64').toString()));
  await pipeline(rows, process.stdout, { end: false });
} catch (error) {
  if (error instanceof RulescopeError) console.error(formatFailureLine(error));
  else {
    console.error(error);
    const params = { step, text: String(error) };
    console.error(
      formatFailureLine(createDiagnostic('spark-step-failed', 'The step {step} failed with {text:raw}.', params)),
    );
  }
  // Drain the input, or Spark reports a broken pipe instead.
  for await (const _ of input);
  process.exit(1);
}
