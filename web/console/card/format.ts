// How values are spelt for reading. The CSV and each cell's tooltip keep them exact.
import { isIdentifier, isNumberType, present } from "../../shared/chart/table";
import type { Answer, Field } from "../server";

export type Speller = (value: unknown) => string;

export interface Hints {
  /** It is a count, a sum or the like, and so no year or code. */
  isAmount?: boolean;
  /** The pattern of its unit, such as "€#,##0.00" or "0.0%". */
  format?: string;
}

export const count = (n: number, noun: string): string => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

export const exact = (value: unknown): string =>
  typeof value === "object" && value !== null ? JSON.stringify(value) : String(value);

/** Exact, but for the time of a day's start. */
export const brief = (value: unknown): string => exact(value).replace(/^(\d{4}-\d\d-\d\d)[T ]00:00:00$/, "$1");

/** The time of day for today, and otherwise the date. */
export function when(time: number): string {
  const [then, now] = [new Date(time), new Date()];
  if (then.toDateString() === now.toDateString()) return then.toLocaleTimeString(undefined, { timeStyle: "short" });
  return then.toLocaleDateString(undefined, { day: "numeric", month: "short", year: then.getFullYear() === now.getFullYear() ? undefined : "numeric" });
}

/** Enough decimals for three digits of the smallest number, and no more than any of them has. */
function decimalsFor(numbers: number[]): number {
  const least = numbers.reduce((smallest, n) => Math.min(smallest, Math.abs(n) || smallest), Infinity);
  const most = Math.min(6, Math.max(2, 2 - Math.floor(Math.log10(least))));
  const holdsAll = (digits: number) => numbers.every((n) => Number(n.toFixed(digits)) === Number(n.toPrecision(15)));
  let digits = 0;
  while (digits < most && !holdsAll(digits)) digits++;
  return digits;
}

/** Whole numbers that name things: years, and codes, which are long and all of one length. */
function areNames(numbers: number[]): boolean {
  const width = String(numbers[0]).length;
  if (numbers.every((n) => n >= 1500 && n <= 2200)) return true;
  return width >= 4 && numbers.every((n) => n > 0 && String(n).length === width);
}

function numberSpeller(type: string, numbers: number[], format = ""): Speller {
  const isPercent = format.endsWith("%");
  const sign = /^[^#0]*/.exec(format)?.[0] ?? "";
  const needed = decimalsFor(isPercent ? numbers.map((n) => n * 100) : numbers);
  // Cents come in pairs, even where the sum ends in a nought.
  const hasCents = sign !== "" || /^DECIMAL\(\d+, ?2\)/.test(type) || (needed === 1 && numbers.some((n) => Math.abs(n) >= 1000));
  const digits = hasCents && !isPercent && !type.includes("INT") ? Math.max(needed, 2) : needed;
  const style = isPercent ? "percent" : "decimal";
  const spelling = new Intl.NumberFormat(undefined, { style, minimumFractionDigits: digits, maximumFractionDigits: digits });
  return (value) => {
    if (typeof value !== "number") return exact(value);
    if (value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e16)) return value.toExponential(2);
    return sign ? `${value < 0 ? "-" : ""}${sign}${spelling.format(Math.abs(value))}` : spelling.format(value);
  };
}

/** Spells a column's values alike. Years and identifiers get no separators. */
export function speller({ name, type }: Field, values: unknown[], { isAmount, format }: Hints = {}): Speller {
  if (isNumberType(type)) {
    const numbers = values.filter((value) => typeof value === "number");
    const mayName = !isAmount && !format && numbers.every(Number.isInteger);
    const isName = mayName && (isIdentifier(name) || (/INT/.test(type) && type !== "HUGEINT" && areNames(numbers)));
    return isName ? exact : numberSpeller(type, numbers, format);
  }
  if (!type.startsWith("TIMESTAMP")) return exact;
  return present(values).every((value) => brief(value) !== value) ? brief : (value) => exact(value).replace("T", " ");
}

/** With no lineage, a column whose name is a call, such as count_star(), is taken for an amount. */
export function spellersOf({ result, lineage, formats = {} }: Pick<Answer, "result" | "lineage" | "formats">): Speller[] {
  return result.schema.map((field, index) => {
    const format = Object.hasOwn(formats, field.name) ? formats[field.name] : undefined;
    const hints = { isAmount: lineage?.[index]?.is_amount ?? field.name.includes("("), format };
    return speller(field, result.rows.map((row) => row[index]), hints);
  });
}
