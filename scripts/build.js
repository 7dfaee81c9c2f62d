// node scripts/build.js [STEP...]   Runs the named steps of build/steps.js, or all of them.
import { build } from './build/steps.js';

process.chdir(`${import.meta.dirname}/..`);
await build(process.argv.slice(2));
