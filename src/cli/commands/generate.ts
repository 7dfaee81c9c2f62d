import { extname } from 'node:path';
import { encodeGeneratedBaskets, generateSpecs, QuestGenerator } from '../../api/generate.js';
import { UsageError } from '../../core/errors.js';
import { defineChoiceOption, pickOptions } from '../../core/options.js';
import type { RunOptions } from '../../core/run.js';
import { pluralize } from '../../core/text.js';
import type { GenerateOptions } from '../../data/synthetic/generate-options.js';
import { writeFileAtomic } from '../../node/write-file-atomic.js';
import { type Command, defineOutputOptions, type OutputOptions } from '../command.js';
import { writeToStandardOutput } from '../rule-output.js';
import { printJson, printMessage } from '../terminal.js';

interface Options extends GenerateOptions, OutputOptions, RunOptions {
  format?: 'fimi' | 'csv';
}

function resolveSeparator({ format, output = '' }: Options): ' ' | ',' {
  const extension = extname(output).toLowerCase();
  if (!format && !['', '.dat', '.txt', '.fimi', '.csv'].includes(extension)) {
    throw new UsageError(
      'unsupported-extension',
      'generate does not write {extension} files. End the name in .dat or .csv.',
      { extension },
    );
  }
  return (format ?? extension.slice(1)) === 'csv' ? ',' : ' ';
}

export const command: Command<Options> = {
  arguments: {},
  options: {
    Baskets: generateSpecs,
    Output: {
      ...defineOutputOptions('write to a .dat (FIMI) or .csv file instead of standard output'),
      format: defineChoiceOption('spaces or commas between items (default: by the name of the file, or fimi)', [
        'fimi',
        'csv',
      ]),
    },
  },
  examples: [
    'rulescope generate -o baskets.dat',
    'rulescope generate --transactions 100000 --items 1000 --basket-size 10 --pattern-size 4 --seed 7 -o baskets.csv',
  ],
  async run(_args, options) {
    const { json, signal } = options;
    const path = options.output === '-' ? undefined : options.output;
    if (json && !path)
      throw new UsageError(
        'missing-required-option',
        'With {@json}, the baskets must go to a file. Add {@output=FILE}.',
      );
    const separator = resolveSeparator(options);
    const generator = new QuestGenerator(pickOptions(options, generateSpecs));
    // A progress bar would be interleaved with baskets that go to the same terminal.
    const chunks = encodeGeneratedBaskets(generator, separator, !path && process.stdout.isTTY ? { signal } : options);
    if (path) {
      await writeFileAtomic(path, chunks, signal);
      const summary = { transactions: generator.settings.transactions, items: generator.getSeenItems().length };
      if (json) printJson(summary);
      else
        printMessage(
          `Wrote ${pluralize(summary.transactions, 'basket')} over ${pluralize(summary.items, 'item')} to ${path}.`,
        );
    } else {
      await writeToStandardOutput(chunks);
    }
    return 'complete';
  },
};
