// Preloaded into the command: makes standard error a terminal, and replaces its text with the time of each write.
const { writeSync } = require('node:fs');

const writeSeconds = [];
process.stderr.isTTY = true;
process.stderr.write = () => writeSeconds.push(performance.now() / 1000) > 0;
process.on('exit', () => writeSync(2, JSON.stringify({ writeSeconds, totalSeconds: performance.now() / 1000 })));
