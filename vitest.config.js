import { defineConfig } from 'vitest/config';
import manifest from './package.json' with { type: 'json' };

const slowSuites = ['reference', 'package', 'python', 'spark'];
const browsers = ['chromium', 'firefox'];
const timeouts = (milliseconds) => ({ testTimeout: milliseconds, hookTimeout: milliseconds });

/** Threads run built code, so the thread pool of `src/` starts the worker in `dist/`. */
const useBuiltWorker = {
  name: 'use-built-worker',
  enforce: 'pre',
  transform: (code, id) =>
    id.endsWith('src/node/thread-pool.ts') ? code.replace('./worker.cjs', '../../dist/worker.cjs') : undefined,
};

export default defineConfig({
  plugins: [useBuiltWorker],
  define: { RULESCOPE_VERSION: JSON.stringify(manifest.version) },
  test: {
    maxWorkers: '100%',
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['test/**/*.test.js'],
          exclude: [...slowSuites, 'workbench'].map((name) => `test/${name}/**`),
          ...timeouts(120_000),
        },
      },
      ...browsers.map((name) => ({
        extends: true,
        test: {
          name,
          include: ['test/workbench/**/*.test.js'],
          env: { RULESCOPE_BROWSER: name },
          globalSetup: 'test/support/browser.js',
          ...timeouts(120_000),
        },
      })),
      ...slowSuites.map((name) => ({
        extends: true,
        test: { name, include: [`test/${name}/**/*.test.js`], ...timeouts(900_000) },
      })),
    ],
  },
});
