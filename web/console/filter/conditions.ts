import { brief, count } from "../card/format";
import type { Condition } from "../server";

const subjectOf = ({ clause }: Condition) => clause.computed?.sql ?? clause.column;

export const sameSubject = (one: Condition, other: Condition): boolean => one.table === other.table && subjectOf(one) === subjectOf(other);

export const nameOf = ({ table, clause }: Condition): string => `${table}.${clause.column}`;

/** What a condition asks of its column, such as "north, south" or "from 5". */
export function demand({ clause }: Condition): string {
  if (clause.kind !== "range") return clause.values.length > 3 ? count(clause.values.length, "value") : clause.values.map(brief).join(", ");
  if (clause.max === undefined) return `from ${clause.min}`;
  return clause.min === undefined ? `up to ${clause.max}` : `${clause.min} to ${clause.max}`;
}
