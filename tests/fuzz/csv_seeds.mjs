// Writes text in each packing and in several encodings, as first inputs for csv_fuzz.c.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync, zstdCompressSync } from 'node:zlib';

const text = 'Société;Année;Prix\r\n"Crème ""brûlée""";01.02.2025;1.234,50 €\r\nThé;13.02.2025;(2,00)\r\n';
const seeds = {
  gzip: gzipSync(text),
  zstd: zstdCompressSync(text),
  utf16: Buffer.from(`\ufeff${text}`, 'utf16le'),
  latin1: Buffer.from(text, 'latin1'),
};
for (const [name, bytes] of Object.entries(seeds)) writeFileSync(join(process.argv[2], name), bytes);
