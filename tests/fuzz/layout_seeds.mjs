// Writes whole layouts, in the bytes of layout_fuzz.c, which would take long to find them alone.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const [TOTAL, EAST_TOTAL, NET_INCOME, NOTE, NAME, CITY, TEA, REMARK, SOURCE, DAY] = Array(10).keys();
const [BLANK, END] = [17, 24];
const sized = (pick, size) => pick | (size << 5);
const n = (number) => sized(10 + (number >> 3), number & 7);
const year = (offset) => sized(16, offset);
const rows = (...all) => all.flatMap((row) => [...row, END]);
const indented = (...cells) => [...cells, sized(29, 1)];

const header = [NAME, year(4), year(5)];
const records = [[CITY, n(3), n(5)], [TEA, n(7), n(11)], [DAY, n(13), n(2)]];
const total = (label) => [label, n(23), n(18)];
const layouts = {
  totals: rows([REMARK], [], header, ...records, total(EAST_TOTAL), ...records, total(EAST_TOTAL), [TOTAL, n(46), n(36)], [], [SOURCE]),
  stacked: rows([CITY], header, ...records, [], [], [NAME], [CITY, NET_INCOME], [TEA, n(4)], [DAY, n(9)], [NOTE]),
  beside: rows([...header, BLANK, CITY, NAME], ...records.map((row) => [...row, BLANK, TEA, n(6)])),
  groups: rows(header, [CITY], ...records, [NAME], ...records, total(NET_INCOME)),
  parents: [...rows(header, total(CITY)), ...records.flatMap((row) => indented(...row))],
  merged: rows([BLANK, sized(30, 3), CITY], header, ...records),
  declared: rows([sized(31, 5), ...header], ...records, total(TOTAL)),
};
for (const [name, bytes] of Object.entries(layouts)) writeFileSync(join(process.argv[2], name), Buffer.from(bytes));
