import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { defineStringOption } from '../../core/options.js';
import type { RunOptions } from '../../core/run.js';
import { writeFileAtomic } from '../../node/write-file-atomic.js';
import { workbenchUrl } from '../../node/write-report.js';
import type { Command } from '../command.js';
import { checkReportPath } from '../paths.js';
import { printMessage, printResult } from '../terminal.js';

export const command: Command<{ output?: string } & RunOptions> = {
  arguments: {},
  options: {
    Output: { output: defineStringOption('write a copy of the page to keep or to share, and open nothing', 'FILE') },
  },
  examples: ['rulescope workbench', 'rulescope workbench -o workbench.html'],
  async run(_, { output, signal }) {
    if (output !== undefined) {
      checkReportPath(output);
      await writeFileAtomic(output, [await readFile(workbenchUrl)], signal);
      printMessage(`Wrote the workbench to ${output}. Open it in a browser.`);
      return 'complete';
    }
    printResult(fileURLToPath(workbenchUrl));
    // In a script or a pipe, the path is the only result.
    if (process.stdout.isTTY) {
      printMessage('Opening this file in your browser. If nothing opens, open it yourself, or write a copy with -o.');
      await (await import('open')).default(workbenchUrl.href);
    }
    return 'complete';
  },
};
