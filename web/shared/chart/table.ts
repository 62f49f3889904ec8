// A query's result, and what each of its columns is good for.
import { placesInTime } from "./periods";

/** The Table of smew's replies. */
export interface Table {
  schema: { name: string; type: string }[];
  rows: unknown[][];
  truncated?: boolean;
  total_rows_available?: number | null;
}

/** A `step` is an integer that orders rows rather than measuring them, such as a year. A `period` is a label such as "2014-W31". */
export type Role = "measure" | "time" | "step" | "period" | "label" | "other";

export interface Column {
  name: string;
  role: Role;
  values: unknown[];
}

const numberType = /^(U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|FLOAT|REAL|DOUBLE|DECIMAL(\(.*\))?|BIGNUM)$/;
const otherType = /^(STRUCT|MAP|UNION|BLOB|BIT|INTERVAL)|\]$/;
const identifierName = /(^|_)(id|uri|iri|zip|(zip|post|postal)_?code|sku)$/i;
const stepName =
  /(^|_)(year|yr|decade|quarter|qtr|month|week|day|weekday|(iso)?dow|doy|hour|hr|minute)(_of_\w+|_?(no|num|number))?$|^"?(year|quarter|month|week|day|dayof\w+|hour|date_?part)"?\(/i;
const amountName = /(^|_)(per|avg|mean|sum|total|count|this|last|prev|previous)_/i;

/** "OrderYear", "Order Year" and "order-year" say what "order_year" does. */
const inWords = (name: string) => name.replace(/(?<=[a-z])(?=[A-Z])|[ -]/g, "_");

export const isNumberType = (type: string): boolean => numberType.test(type);
export const isIdentifier = (name: string): boolean => identifierName.test(inWords(name));
export const present = (values: unknown[]): unknown[] =>
  values.filter((value) => value !== null && value !== undefined);
export const distinct = (values: unknown[]): unknown[] => [...new Set(values)];

export const isYear = (value: unknown): boolean =>
  Number.isInteger(value) && (value as number) >= 1000 && (value as number) <= 2999;

export function isStep(name: string, values: unknown[]): boolean {
  if (!stepName.test(inWords(name)) || amountName.test(inWords(name))) return false;
  const small = (value: unknown) => Number.isInteger(value) && (value as number) <= 366;
  return present(values).every((value) => small(value) || isYear(value));
}

function roleOf(name: string, type: string, values: unknown[]): Role {
  if (otherType.test(type)) return "other";
  if (/^(DATE|TIMESTAMP)/.test(type)) return "time";
  if (isNumberType(type)) {
    if (isIdentifier(name)) return "label";
    return isStep(name, values) ? "step" : "measure";
  }
  const known = distinct(present(values));
  const dated = known.every((value) => /^\d{4}-(0[1-9]|1[0-2])(-\d\d([T ]\d\d:\d\d(:\d\d)?)?)?$/.test(String(value)));
  if (dated && known.length > 0) return "time";
  return placesInTime(known) ? "period" : "label";
}

/** `name`, or else the first of name_2, name_3… that is not taken; it then is. */
export function freeName(name: string, taken: Set<string>): string {
  let free = name;
  for (let suffix = 2; taken.has(free); suffix++) free = `${name}_${suffix}`;
  taken.add(free);
  return free;
}

/** The columns, with a suffix on each name that repeats. */
export function columnsOf(table: Table): Column[] {
  const taken = new Set<string>();
  return table.schema.map(({ name, type }, index) => {
    const values = table.rows.map((row) => row[index]);
    return { name: freeName(name, taken), role: roleOf(name, type, values), values };
  });
}
