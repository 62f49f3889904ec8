// Compares smew's rows with a peer's, which may break ties another way and sum fractions less exactly.
import assert from 'node:assert/strict';

const TOLERANCE = 1e-6;
const plain = (value) => (typeof value === 'string' && value.trim() !== '' && Number.isFinite(Number(value)) ? Number(value) : value);
const isSame = (a, b) =>
  typeof a === 'number' && typeof b === 'number' ? Math.abs(a - b) <= TOLERANCE * Math.max(1, Math.abs(a)) : a === b;

/** The same rows, in any order. */
export function assertSameRows(ours, theirs, what) {
  assert.equal(ours.length, theirs.length, `${what}: the number of rows`);
  const left = theirs.map((row) => row.map(plain));
  for (const row of ours.map((one) => one.map(plain))) {
    const match = left.findIndex((other) => row.every((value, column) => isSame(value, other[column])));
    assert.ok(match >= 0, `${what}: the peer has no row ${JSON.stringify(row)}; its next is ${JSON.stringify(left[0])}`);
    left.splice(match, 1);
  }
}
