// Looks inside a workbook that smew wrote.
import { readFileSync } from 'node:fs';
import { inflateRawSync } from 'node:zlib';

/** {name: text} of each member of a zip file. */
export function unzip(path) {
  const zip = readFileSync(path);
  const parts = {};
  for (let at = 0; zip.readUInt32LE(at) === 0x04034b50; ) {
    const nameEnd = at + 30 + zip.readUInt16LE(at + 26);
    const start = nameEnd + zip.readUInt16LE(at + 28);
    const end = start + zip.readUInt32LE(at + 18);
    parts[zip.toString('utf8', at + 30, nameEnd)] = inflateRawSync(zip.subarray(start, end)).toString();
    at = end;
  }
  return parts;
}

/** The sheets that are not hidden. */
export const sheetNames = (parts) => [...parts['xl/workbook.xml'].matchAll(/<sheet name="([^"]*)" sheetId="\d+" r:id/g)].map(([, name]) => name);
