// What the numbers of a result are for, told from their values: amounts, ranks, or keys of a GROUP BY.
import { placesInTime } from "./periods";
import { type Column, distinct, present } from "./table";

export const countOf = (column: Column): number => distinct(column.values).length;
export const isOrdered = ({ role }: Column): boolean => role === "time" || role === "step" || role === "period";
export const numbersOf = (column: Column): number[] => present(column.values).map(Number);
export const reachOf = (column: Column): number =>
  numbersOf(column).reduce((most, value) => Math.max(most, Math.abs(value) || 0), 0);

export const measuresOf = (columns: Column[]): Column[] =>
  columns.filter((column) => column.role === "measure" && present(column.values).length > 0);
export const dimensionsOf = (columns: Column[]): Column[] =>
  columns.filter((column) => (column.role === "label" || isOrdered(column)) && countOf(column) > 1);

/** Whether no two rows agree in all these columns. */
export function isKey(...columns: Column[]): boolean {
  const keys = columns[0]?.values.map((_, row) => JSON.stringify(columns.map((column) => column.values[row])));
  return keys !== undefined && distinct(keys).length === keys.length;
}

/** The numbers of the rows that share each value of `column`. */
export function groupsOf(column: Column): number[][] {
  const groups = new Map<unknown, number[]>();
  column.values.forEach((value, row) => groups.get(value)?.push(row) ?? groups.set(value, [row]));
  return [...groups.values()];
}

/** 1 if the values only rise, -1 if they only fall, and 0 if they do both or neither. */
export function directionOf(values: (number | string)[]): number {
  const rises = values.some((value, i) => i > 0 && value > (values[i - 1] as typeof value));
  const falls = values.some((value, i) => i > 0 && value < (values[i - 1] as typeof value));
  return Number(rises) - Number(falls);
}

/** The measure that the query sorted its rows by. */
export const rankingOf = (measures: Column[]): Column | undefined =>
  measures.find((column) => numbersOf(column).length > 2 && directionOf(numbersOf(column)) !== 0);

/** The least distance between two of a column's numbers, and the share of neighbours that are so close. */
export function spacingOf(column: Column): { step: number; even: number } {
  const rungs = (distinct(numbersOf(column)) as number[]).sort((a, b) => a - b);
  const gaps = rungs.slice(1).map((rung, i) => Number((rung - (rungs[i] as number)).toPrecision(9)));
  const step = gaps.reduce((least, gap) => Math.min(least, gap), Infinity);
  return { step, even: gaps.filter((gap) => gap === step).length / gaps.length };
}

export const areYears = (column: Column): boolean =>
  numbersOf(column).every((value) => Number.isInteger(value) && value >= 1700 && value <= 2100);

/** Whether the rows of each group count 1, 2, 3… in the order of `measure`, with ties or without. */
function ranks(column: Column, measure: Column, groups: number[][]): boolean {
  const at = (row: number) => column.values[row] as number;
  return groups.every((group) => {
    const rows = [...group].sort((a, b) => at(a) - at(b));
    const counts = rows.every((row, i) => at(row) === i + 1 || (i > 0 && [0, 1].includes(at(row) - at(rows[i - 1] as number))));
    const amounts = rows.map((row) => Number(measure.values[row]));
    const tiesAgree = rows.every((row, i) => !i || at(row) !== at(rows[i - 1] as number) || amounts[i] === amounts[i - 1]);
    // A small count also rises with an amount, so the least comes first only where the rows say so.
    const isOrderly = directionOf(amounts) < 0 || (directionOf(amounts) > 0 && directionOf(group.map(at)) > 0);
    return counts && tiesAgree && (isOrderly || distinct(amounts).length === 1);
  });
}

function isRank(column: Column, columns: Column[]): boolean {
  const { values } = column;
  const others = measuresOf(columns).filter((other) => other !== column);
  if (others.length === 0 || !values.includes(1) || !values.every(Number.isInteger) || countOf(column) < 2) return false;
  if (values.length > 3 && values.every((value, row) => value === row + 1)) return true;
  const parts = dimensionsOf(columns).map(groupsOf).filter((groups) => groups.length < values.length);
  return [[values.map((_, row) => row)], ...parts].some((groups) => others.some((other) => ranks(column, other, groups)));
}

/** Whether a query could have grouped by this number. */
function isDiscrete(column: Column, isRanked: boolean): boolean {
  const count = countOf(column);
  if (count < 2 || column.values.some((value) => typeof value === "string")) return false;
  const whole = numbersOf(column).every(Number.isInteger);
  if (spacingOf(column).even >= 0.75 && (whole || count > 3)) return true;
  return whole && (isRanked || (count <= 20 && reachOf(column) <= 100) || count * 2 <= column.values.length);
}

/** The one or two numbers that name the rows, where the other columns fall short of it. */
function numericKeys(columns: Column[]): Column[] {
  const dimensions = dimensionsOf(columns);
  const measures = measuresOf(columns);
  if (measures.length < 2 || isKey(...dimensions)) return [];
  // Keys come before amounts in a SELECT; only years are plain enough to be known anywhere.
  const leading = measures.slice(0, Math.min(2, measures.length - 1));
  const choices = [...measures.filter(areYears).map((column) => [column]), leading.slice(0, 1), leading];
  const fits = (keys: Column[]) => {
    const isRanked = rankingOf(measures.filter((column) => !keys.includes(column))) !== undefined;
    return keys.every((key) => isDiscrete(key, isRanked)) && isKey(...dimensions, ...keys);
  };
  return choices.find(fits) ?? [];
}

/** Changes the role of each number that is no amount. A rank gets "other", since the order of the bars shows it. */
export function settleRoles(columns: Column[]): void {
  const ranking = measuresOf(columns).filter((column) => isRank(column, columns));
  const rest = columns.filter((column) => !ranking.includes(column));
  // With nothing else to name the rows, 1, 2, 3… is the axis.
  const falls = measuresOf(rest).some((column) => directionOf(numbersOf(column)) < 0);
  const names = numericKeys(rest).filter((key) => areYears(key) || (falls && directionOf(numbersOf(key)) === 0));
  const isNamed = isKey(...dimensionsOf(rest), ...names);
  if (isNamed && measuresOf(rest).length > 0) for (const column of ranking) column.role = "other";
  const [first, ...others] = measuresOf(columns);
  const isCoded = first && others.length > 0 && reachOf(first) > 1e5 && !isKey(...dimensionsOf(columns));
  // 202401 is a month.
  if (isCoded && placesInTime(distinct(first.values))) first.role = "period";
  for (const column of numericKeys(columns)) column.role = "step";
}
