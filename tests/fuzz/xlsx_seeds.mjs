import { writeFileSync } from 'node:fs';
import { xlsxSample } from '../e2e/support/sample-books.mjs';
import { xlsxParts } from '../e2e/support/workbooks.mjs';

const sheet = { ...xlsxSample, levels: { 2: 1 }, tables: ['displayName="T" ref="A1:B3"'] };
const parts = xlsxParts({ All: sheet }, '<workbookPr date1904="0"/><calcPr fullCalcOnLoad="1"/>');
const texts = Object.values(parts).map((part) => [...part].join(''));
writeFileSync(`${process.argv[2]}/sample`, texts.join('\f'));
