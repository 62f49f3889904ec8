// Writes first inputs for zip_fuzz.c into the folder that it is given.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zip } from '../e2e/support/workbooks.mjs';

const names = ['a.csv', 'dir/', 'dir\\b.json', './c.txt', '../d.csv', '__MACOSX/._a.csv', 'e.zip'];
writeFileSync(join(process.argv[2], 'members'), zip(Object.fromEntries(names.map((name) => [name, 'n\n1\n']))));
