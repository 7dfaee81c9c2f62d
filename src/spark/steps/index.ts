import { readLines } from '../lines.js';
import { decodeMessage, encodeMessage, type KeyedMessage, type Message, type Plan, type Task } from '../messages.js';
import type { WorkerSettings } from '../options.js';
import { convertLines } from './long-form.js';
import { mineGroup, serveItemsetRequests } from './mine.js';
import { createPlan } from './plan.js';
import { projectBaskets } from './project.js';
import { readPartition } from './read.js';
import { emitRuleRows, mergeSummaries, summarizeGroup } from './rules.js';

const STEPS = {
  plan: createPlan,
  project: projectBaskets,
  mine: mineGroup,
  answer: serveItemsetRequests,
  rules: emitRuleRows,
  study: summarizeGroup,
  merge: mergeSummaries,
};

export type StepName = 'lines' | 'read' | keyof typeof STEPS;

/** Groups input rows by key. A row is the plan (first row only), a key and a message. Each task must consume its messages. */
async function* readTasks(input: AsyncIterable<Buffer>, settings: WorkerSettings): AsyncGenerator<Task> {
  const lines = readLines(input);
  const readRow = async () => (await lines.next()).value?.split('\t') as string[] | undefined;
  let row = await readRow();
  const plan = (row?.[0] && decodeMessage(row[0])) as Plan;
  async function* readMessages(key: string): AsyncGenerator<Message> {
    for (; row?.[1] === key; row = await readRow()) yield decodeMessage(row[2]);
  }
  while (row) yield { key: Number(row[1]), messages: readMessages(row[1]), plan, settings };
}

const formatRow = ([key, message]: KeyedMessage | [number, string]): string =>
  `${key}\t${typeof message === 'string' ? message : encodeMessage(message)}\n`;

/** Runs the step `name` on one partition, and yields its output rows. */
export async function* runStep(
  name: StepName,
  input: AsyncIterable<Buffer>,
  settings: WorkerSettings,
): AsyncGenerator<string> {
  if (name === 'lines') return yield* convertLines(input, settings);
  if (name === 'read') {
    for await (const result of readPartition(input, settings)) yield formatRow(result);
    return;
  }
  for await (const task of readTasks(input, settings)) {
    for await (const result of STEPS[name](task)) yield formatRow(result);
  }
}
