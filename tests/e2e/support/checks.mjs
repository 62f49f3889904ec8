const codes = new Set(
  `quoted_name outer_column wrong_join_key join_key_variants no_match value_variants not_in_null null_excluded day_cut_off
  text_order percent_twice rounded_decimal null_in_sum mixed_currencies total_and_parts union_overlap partial_period period_gap has_none
  limit_tie join_dropped_rows join_fanout join_repeated_rows empty_answer empty_because checks_incomplete`.split(/\s+/),
);

/** The notes of a reply that come from the answer checks. */
export const checkNotes = (reply) => reply.notes.filter((note) => codes.has(note.code));

/** Their codes, each once and in order. */
export const checkCodes = (reply) => [...new Set(checkNotes(reply).map((note) => note.code))].sort();

/** Flags that give the checks all the time that a slow or busy machine needs. */
export const unhurried = ['--set', 'timeout_s=600'];

/** Seeded random choices. */
export function chance(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const below = (n) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * n);
  return { below, pick: (items) => items[below(items.length)], oneIn: (n) => below(n) === 0 };
}

/** Rows (objects) as CSV. Null is an empty cell. */
export const csv = (rows) =>
  [Object.keys(rows[0]), ...rows.map(Object.values)]
    .map((cells) => cells.map((cell) => (typeof cell === 'string' ? `"${cell}"` : (cell ?? ''))).join(','))
    .join('\n');

/** The `references` of data_sources, as "table.column -> table.column", in order. */
export const referencesOf = (reply) =>
  reply.references.map(({ table, column, references: to }) => `${table}.${column} -> ${to.table}.${to.column}`).sort();
