// Installs the build tools when they are absent, then builds. Runs on `npm install`, `npm start` and `npm test`.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

process.chdir(`${import.meta.dirname}/..`);
if (!existsSync('node_modules/rolldown')) {
  // The flags undo what an outer `npm install --global` or `--omit=dev` leaves in the environment.
  execSync('npm ci --global=false --prefix . --include=dev --ignore-scripts --dry-run=false', {
    stdio: ['ignore', 2, 2],
  });
}
const { build } = await import('./build/steps.js');
await build();
