// Writes each query of the answer checks' cases as a first input.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const lines = readFileSync(new URL('../cases/checks.txt', import.meta.url), 'utf8').split('\n');
for (const [number, line] of lines.entries()) {
  if (/^[A-Z(]/.test(line)) writeFileSync(join(process.argv[2], `line-${number + 1}`), line);
}
