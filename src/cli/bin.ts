#!/usr/bin/env node
import { version } from '../core/version.js';

const args = process.argv.slice(2);
if (args.length === 1 && args[0] === '--version') {
  process.stdout.on('error', async (error) => (await import('./main.js')).exitOnOutputError(error));
  process.stdout.write(`${version}\n`);
} else {
  void import('./main.js').then(async ({ main }) => {
    process.exitCode = await main(args);
  });
}
