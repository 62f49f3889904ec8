// The one recommender: from a result's shape to a figure, a chart or a table.
// Rows are plotted as they are. Nothing is summed, because a sum of averages or rates is wrong.
import type { Json } from "./json";
import { figureSpec, tableSpec } from "./lettering";
import { areWeekdays, periodOrder } from "./periods";
import * as plans from "./plans";
import { maxBars, maxSeries, type Plan } from "./plans";
import {
  areYears,
  countOf,
  dimensionsOf,
  directionOf,
  groupsOf,
  isKey,
  isOrdered,
  measuresOf,
  numbersOf,
  rankingOf,
  reachOf,
  settleRoles,
  spacingOf,
} from "./shape";
import { type Column, columnsOf, distinct, isStep, present, type Table } from "./table";

export interface Recommendation {
  view: "figure" | "chart" | "table";
  /** Vega-Lite for bind(). A figure and a table have one too, for where only a picture will do. */
  spec: Json;
  /** The columns whose values name a mark. */
  keys: string[];
  /** Why it is not a chart. */
  reason?: string;
  mark?: Plan["mark"];
  x?: string;
  /** The measures of the first panel, which share an axis. */
  y?: string[];
  /** The measures of every panel. */
  panels?: string[][];
  series?: string;
}

const maxFigures = 4;
const maxRanked = 50;
const maxCells = 60;

/** 1 if the rows run forward along an ordered column, -1 if backward, and otherwise 0. */
function courseOf(x: Column): number {
  const values = present(x.values);
  const order = x.role === "period" ? periodOrder(values) : undefined;
  return directionOf(order ? values.map((value) => order.indexOf(value)) : (values as string[]));
}

/** Whether the query sorted by a measure, where it could have sorted by `x`. */
function isRanking(x: Column, measures: Column[]): boolean {
  const isTime = x.role !== "step" || areYears(x);
  if ((isTime && x.values.length > maxRanked) || !rankingOf(measures)) return false;
  return courseOf(x) === 0 || (courseOf(x) < 0 && x.role === "step" && spacingOf(x).even < 1);
}

/** Whether a line may join these keys. It must not pass through a value that nothing can have. */
function isContinuous(x: Column, hasSeries: boolean): boolean {
  if (x.role === "period") return hasSeries || (countOf(x) > 4 && !areWeekdays(present(x.values)));
  if (x.role === "time" || areYears(x) || countOf(x) > maxBars) return true;
  const { step, even } = spacingOf(x);
  if (even < 1) return countOf(x) > 12 && hasSeries;
  return hasSeries ? countOf(x) > 5 : step === 1 && (countOf(x) > 12 || isStep(x.name, x.values));
}

/** Whether rows of these lengths form the triangle of a cohort table, where later cohorts have had less time. */
const isStaircase = (lengths: number[]) => distinct(lengths).length >= 3 && directionOf(lengths) < 0;

/** The heat map for a result whose columns are themselves periods or ages. */
function pivoted(x: Column, columns: Column[]): Plan | undefined {
  const numbers = columns.filter((column) => column !== x && (column.role === "measure" || column.role === "step"));
  const form = ({ name }: Column) => (periodOrder([name]) ? "period" : name.replace(/\d+/g, "#"));
  const last = numbers.at(-1);
  const alike = numbers.filter((column) => last && form(column) === form(last));
  const grid = alike.length >= 3 ? alike : numbers;
  if (grid.length < 3 || grid.length > maxCells || x.values.length > maxCells) return undefined;
  const age = ({ name }: Column) => Number(/^\D*(\d+)\D*$/.exec(name)?.[1]);
  // PIVOT sorts its columns as text: 1, 10, 2.
  if (grid.every((column) => age(column) >= 0)) grid.sort((a, b) => age(a) - age(b));
  const filled = x.values.map((_, row) => grid.map((column) => Boolean(Number(column.values[row]))));
  if (isOrdered(x) && courseOf(x) < 0) filled.reverse();
  const ends = filled.map((row) => row.lastIndexOf(true));
  const starts = filled.map((row) => -row.indexOf(true));
  // Small cohorts have empty cells, which make the staircase ragged.
  const shrinks = (edge: number[]) => distinct(edge).length >= 3 && edge[0] === Math.max(...edge) && edge.at(-1) === Math.min(...edge);
  const isCohort = isOrdered(x) && (grid === alike ? shrinks(ends) || shrinks(starts) : isStaircase(ends));
  const isGrid = grid === alike && grid.length > 4 && (!isOrdered(x) || /^(#|period)$/.test(form(grid[0] as Column)) || age(grid[0] as Column) <= 1);
  return isCohort || isGrid ? plans.pivotedHeatmap(x, grid, isCohort) : undefined;
}

/** The chart for rows that one column names. */
function byKey(keys: Column[], dimensions: Column[], measures: Column[], columns: Column[]): Plan {
  const rows = keys[0]?.values.length ?? 0;
  const ordered = keys.find(isOrdered);
  // A name tells the reader more than the id beside it.
  const labels = keys.filter((column) => column.role === "label");
  const label = labels.find((column) => typeof column.values[0] === "string") ?? labels[0];
  const ranking = rankingOf(measures);
  const labelLeads = label && ordered && (isRanking(ordered, measures) || (rows <= maxBars && keys.indexOf(label) < keys.indexOf(ordered)));
  const x = (labelLeads ? label : (ordered ?? label)) as Column;
  const grid = pivoted(x, columns);
  if (grid) return grid;
  if (isOrdered(x) && !isRanking(x, measures))
    return isContinuous(x, false) ? plans.lines(x, measures) : plans.uprights(x, measures);

  const [first, second] = measures as [Column, Column?];
  const rankedFirst = ranking && rows > 5 ? [ranking, ...measures.filter((column) => column !== ranking)] : measures;
  if (rows <= (ranking ? maxRanked : maxBars)) return plans.bars(x, rankedFirst);
  return second && !ranking ? plans.scatter(first, second, dimensions) : plans.topBarsOf(x, rankedFirst, ranking ?? first);
}

/** The heat map for a starting period, an age or later period, and a measure. */
function cohorts(start: Column, age: Column, measures: Column[]): Plan | undefined {
  if (!isOrdered(start) || !isOrdered(age) || countOf(start) > maxCells || countOf(age) > maxCells) return undefined;
  if (start.role === "step" && !areYears(start) && age.role !== "step") return undefined;
  const groups = groupsOf(start);
  const isRagged = distinct(groups.map((rows) => rows.length)).length >= 3 && age.values.length <= 0.85 * groups.length * countOf(age);
  // Ages count from about nothing, later periods are of the first one's kind, and the last cohort is a short one.
  const isAge = age.role === "step" ? numbersOf(age).some((value) => value <= 1) : age.role === start.role;
  const last = start.role === "period" ? periodOrder(distinct(start.values))?.at(-1) : (start.values as string[]).reduce((a, b) => (b > a ? b : a));
  const isTriangle = isRagged && isAge && start.values.filter((value) => value === last).length <= countOf(age) / 2;
  const countsFromZero = start.role !== "step" && age.role === "step" && age.values.includes(0) && countOf(age) > 3 && groups.length > 2;
  if (!isTriangle && !countsFromZero) return undefined;
  // The size of a cohort repeats along its row, and a share says more than the count that it came from.
  const varying = measures.filter(({ values }) => groups.some((rows) => distinct(rows.map((row) => values[row])).length > 1));
  const share = varying.find((column) => !numbersOf(column).every(Number.isInteger) && reachOf(column) <= 100);
  return plans.heatmap(age, start, share ?? varying[0] ?? (measures[0] as Column), true);
}

/** The chart for rows that two columns name together; `outer` comes first in the result. */
function byPair(outer: Column, inner: Column, measures: Column[]): Plan | undefined {
  const measure = measures[0] as Column;
  const rows = outer.values.length;
  const ageFirst = outer.role === "step" && !areYears(outer) && inner.role !== "step";
  const cohort = ageFirst ? cohorts(inner, outer, measures) : cohorts(outer, inner, measures);
  if (cohort) return cohort;
  const isSparse = rows <= 0.7 * countOf(outer) * countOf(inner);
  // A few of many in each period is a list of winners; series with gaps are still series.
  const isShortlist = !isOrdered(outer) || distinct(groupsOf(outer).map((group) => group.length)).length === 1;
  if (isSparse && isShortlist && rows <= maxBars && !isOrdered(inner))
    return plans.pairedBars(outer, inner, measures);

  const weight = (column: Column) => (column.role === "time" ? 2e6 : isOrdered(column) ? 1e6 : 0) + countOf(column);
  const [x, series] = weight(outer) >= weight(inner) ? [outer, inner] : [inner, outer];
  const fewBars = countOf(series) <= maxSeries && countOf(x) * countOf(series) <= maxBars;
  const fitsGrid = countOf(x) <= maxCells && countOf(series) <= maxCells;
  if (isOrdered(x) && isOrdered(series) && countOf(series) >= 7 && fitsGrid) return plans.heatmap(x, series, measure);
  if (isOrdered(x) && fewBars && !isContinuous(x, true)) return plans.uprights(x, measures, series);
  if (isOrdered(x) && (isContinuous(x, true) || !fitsGrid)) {
    if (countOf(series) <= maxSeries) return plans.lines(x, measures, series);
    if (rows >= 2 * countOf(series)) return plans.smallLines(x, measure, series);
  }
  if (fewBars) return plans.bars(x, measures, { series });
  if (!fitsGrid) return undefined;
  // Names read best down the side, where the longer list goes.
  return isOrdered(x) ? plans.heatmap(x, series, measure) : plans.heatmap(series, x, measure);
}

/** The chart for two or more rows, or the reason why there is none. */
function planFor(columns: Column[], rows: number): Plan | string {
  settleRoles(columns);
  const measures = measuresOf(columns);
  const dimensions = dimensionsOf(columns);
  const [first, second] = measures;
  if (!first) {
    const [only, other] = dimensions;
    if (!only || other) return "It has no number to plot.";
    if (isKey(only)) return "It is a plain list.";
    return isOrdered(only) || countOf(only) <= maxBars ? plans.tally(only) : `It has more than ${maxBars} categories.`;
  }

  const keys = dimensions.filter((column) => isKey(column));
  if (keys.length > 0) return byKey(keys, dimensions, measures, columns);
  const tried = dimensions.slice(0, 6);
  const pairs = tried.flatMap((outer, i) => tried.slice(i + 1).map((inner): [Column, Column] => [outer, inner]));
  const keyPairs = pairs.filter((pair) => isKey(...pair));
  for (const [outer, inner] of keyPairs) {
    const plan = byPair(outer, inner, measures);
    if (plan) return plan;
  }
  if (second && rows >= 3 && !dimensions.some(isOrdered)) return plans.scatter(first, second, dimensions);
  const [outer, inner] = keyPairs[0] ?? [];
  if (outer && inner)
    return `It has ${countOf(outer)} values of ${outer.name} and ${countOf(inner)} of ${inner.name}, too many to tell apart. Keep the largest few of one.`;
  if (dimensions.length > 2 && isKey(...dimensions)) return "It takes more than two columns to name a row. Group by fewer, or write a spec with a facet.";
  if (dimensions.length > 0) return "Its keys repeat, and adding rows up could mislead. Use GROUP BY to get one row for each mark.";
  return rows >= 10 ? plans.histogram(first) : "It has too few numbers to show their spread.";
}

function caveats(plan: Plan, columns: Column[], table: Table): string[] {
  const drawn = [plan.x, ...plan.panels.flat()];
  const others = columns.filter((c) => c.role === "measure" && !drawn.includes(c)).map((c) => c.name);
  const named = others.slice(0, 4).join(", ") + (others.length > 4 ? ", …" : "");
  const total = table.total_rows_available ?? "more";
  return [
    table.truncated ? `Only the first ${table.rows.length} of ${total} rows` : "",
    plan.caveat ?? "",
    others.length > 0 ? `Not drawn: ${named}` : "",
  ].filter(Boolean);
}

export function recommend(table: Table): Recommendation {
  const columns = columnsOf(table);
  const rows = table.rows.length;
  const hasFigure = columns.length === 1 || columns.some((column) => column.role === "measure");
  const fits = columns.length <= maxFigures && columns.every((column) => column.role !== "other");
  if (rows === 1 && hasFigure && fits && !table.truncated)
    return { view: "figure", spec: figureSpec(columns), keys: [], reason: "It has one row." };

  const plan = rows < 2 ? `It has ${rows ? "one row" : "no rows"}.` : planFor(columns, rows);
  if (typeof plan === "string")
    return { view: "table", spec: tableSpec(columns, rows), keys: [], reason: plan };

  const { mark, x, series, spec } = plan;
  const subtitle = caveats(plan, columns, table).join(". ");
  if (subtitle) spec.title = { text: "", subtitle };
  const keys = mark === "scatter" || mark === "histogram" ? [series] : [x, series];
  const panels = plan.panels.map((panel) => panel.map((column) => column.name));
  return {
    view: "chart",
    spec,
    keys: keys.flatMap((column) => (column ? [column.name] : [])),
    mark,
    x: x.name,
    y: panels[0] ?? [],
    panels,
    series: series?.name,
  };
}
