// The charts that the recommender chooses among, each as a Vega-Lite spec.
import type { Json } from "./json";
import { cellFormat } from "./numbers";
import { periodOrder } from "./periods";
import { countOf, directionOf, groupsOf, isKey, isOrdered, numbersOf, reachOf } from "./shape";
import { type Column, freeName, present } from "./table";

export interface Plan {
  mark: "line" | "bar" | "heatmap" | "scatter" | "histogram";
  x: Column;
  /** The measures on each value axis. */
  panels: Column[][];
  series?: Column;
  spec: Json;
  /** What the reader must know is left out. */
  caveat?: string;
}

export const maxBars = 40;
export const maxSeries = 8;
const topBars = 25;
const maxPanels = 3;
const maxMultiples = 24;
const topMultiples = 12;

const amount = (column: Column): Json => ({ field: column.name, type: "quantitative" });
const colour = (column?: Column): Json => (column ? { color: { field: column.name, type: "nominal" } } : {});
const wholeTicks = (columns: Column[]): Json => (columns.flatMap(numbersOf).every(Number.isInteger) ? { tickMinStep: 1 } : {});
const namesOf = (columns: Column[]) => columns.map((column) => column.name);
const datum = (name: string) => `datum[${JSON.stringify(name)}]`;

/** How many letters of each date say anything: a month needs no day, and a day no midnight. 0 for all. */
function dateLetters(column: Column): number {
  const all = (pattern: RegExp) => column.role === "time" && present(column.values).every((value) => pattern.test(String(value)));
  return all(/^\d{4}-\d\d(-01([T ]00:00:00.*)?)?$/) ? 7 : all(/^.{10}$|[T ]00:00:00/) ? 10 : 0;
}

function category(column: Column): Json {
  const letters = dateLetters(column);
  const labels = letters ? { labelExpr: `slice(datum.label, 0, ${letters})` } : {};
  return { field: column.name, type: isOrdered(column) ? "ordinal" : "nominal", axis: labels };
}

/** Measures share an axis, up to `most` of them, where none would be flattened by the first. */
function byScale(measures: Column[], most: number): Column[][] {
  const panels: Column[][] = [];
  for (const measure of measures) {
    const near = (first: Column) => reachOf(measure) <= reachOf(first) * 5 && reachOf(measure) >= reachOf(first) / 5;
    const panel = panels.find((each) => each.length < most && near(each[0] as Column));
    if (panel) panel.push(measure);
    else panels.push([measure]);
  }
  return panels.slice(0, maxPanels);
}

function fold(x: Column, measures: Column[]) {
  const taken = new Set(namesOf([x, ...measures]));
  const [key, value] = [freeName("measure", taken), freeName("value", taken)];
  return { step: { fold: namesOf(measures), as: [key, value] }, key, value };
}

/** The transform, and the value and colour channels, of one of `panels`. */
function channelsOf(x: Column, y: Column[], panels: Column[][], series?: Column): { transform: Json[]; value: Json; color?: Json } {
  const ticks = { axis: { tickCount: 6, ...wholeTicks(y) } };
  if (panels.every((panel) => panel.length === 1))
    return { transform: [], value: { ...amount(y[0] as Column), ...ticks }, ...colour(series) };
  const { step, key, value } = fold(x, y);
  const title = y.length === 1 ? y[0]?.name : null;
  return {
    transform: [step],
    value: { field: value, type: "quantitative", title, ...ticks },
    color: { field: key, type: "nominal", scale: { domain: namesOf(panels.flat()) }, title: null },
  };
}

const offset = (channel: string, color?: Json): Json =>
  color ? { [channel]: { field: color.field, type: "nominal", ...(color.scale ? { sort: null } : {}) } } : {};

/** Plots one above another, on one x axis, which the last of them names. */
function stacked(views: Json[]): Json {
  if (views.length === 1) return views[0] as Json;
  for (const { encoding } of views.slice(0, -1)) ((encoding as Json).x as Json).title = null;
  return { vconcat: views, resolve: { scale: { xOffset: "independent" } } };
}

function timeline(x: Column): Json {
  if (x.role === "time") {
    const days = present(x.values).map((value) => Date.parse(String(value).slice(0, 10)) / 864e5);
    const span = days.reduce((a, b) => Math.max(a, b)) - days.reduce((a, b) => Math.min(a, b));
    // Over such a span every tick is the first of a month.
    const isLong = span > 300 && present(x.values).some((value) => /^\d{4}-\d\d-(?!01)/.test(String(value)));
    return { field: x.name, type: "temporal", ...(isLong ? { axis: { labelExpr: "timeFormat(datum.value, '%b %Y')" } } : {}) };
  }
  if (x.role !== "step") return { field: x.name, type: "ordinal" };
  const axis = numbersOf(x).every(Number.isInteger) ? { format: "d", tickMinStep: 1 } : {};
  return { ...amount(x), scale: { zero: false, nice: false }, axis: { ...axis, grid: false } };
}

export function lines(x: Column, measures: Column[], series?: Column): Plan {
  const [alike = []] = byScale(measures, maxMultiples);
  if (!series && alike.length > maxSeries) {
    const { step, key, value } = fold(x, alike);
    const spec = multiples(x, { field: value, type: "quantitative", title: null }, { field: key, sort: namesOf(alike) });
    return { mark: "line", x, panels: [alike], spec: { transform: [step], ...spec } };
  }
  const panels = byScale(measures, series ? 1 : maxSeries);
  const views = panels.map((y) => {
    const { transform, value, ...color } = channelsOf(x, y, panels, series);
    return { transform, mark: { type: "line", point: countOf(x) <= 40 }, encoding: { x: timeline(x), y: value, ...color } };
  });
  return { mark: "line", x, panels, series, spec: stacked(views) };
}

function multiples(x: Column, y: Json, facet: Json): Json {
  const few = { tickCount: 3 };
  const along = timeline(x);
  return {
    height: 80,
    mark: { type: "line", point: countOf(x) <= 12 && { size: 14 } },
    encoding: {
      x: { ...along, title: null, axis: { ...(along.axis as Json), ...few } },
      y: { ...y, axis: few },
      facet: { ...facet, type: "nominal", title: null, spacing: { row: 10, column: 22 } },
    },
  };
}

/** More series than colours: a small plot for each, on one scale, the largest first. */
export function smallLines(x: Column, measure: Column, series: Column): Plan {
  const size = (rows: number[]) => rows.reduce((sum, row) => sum + (Math.abs(Number(measure.values[row])) || 0), 0);
  const groups = groupsOf(series).map((rows) => ({ name: series.values[rows[0] as number], size: size(rows) }));
  const all = groups.sort((a, b) => b.size - a.size).map(({ name }) => name);
  const shown = all.length > maxMultiples ? all.slice(0, topMultiples) : all;
  const spec = multiples(x, { ...amount(measure), title: null }, { field: series.name, sort: shown });
  const what = `${measure.name} by ${series.name}`;
  if (shown !== all) spec.transform = [{ filter: { field: series.name, oneOf: shown } }];
  const caveat = shown === all ? what : `${what}: the largest ${shown.length} of ${all.length}`;
  return { mark: "line", x, panels: [[measure]], series, spec, caveat };
}

/** Upright bars, for keys that have an order but nothing between them. */
export function uprights(x: Column, measures: Column[], series?: Column): Plan {
  const panels = byScale(measures, series ? 1 : 4);
  const views = panels.map((y) => {
    const { transform, value, ...color } = channelsOf(x, y, panels, series);
    return { transform, mark: "bar", encoding: { x: category(x), y: value, ...color, ...offset("xOffset", color.color) } };
  });
  return { mark: "bar", x, panels, series, spec: stacked(views) };
}

interface BarOptions {
  series?: Column;
  /** In place of the key's own channel, with the transforms that it needs. */
  names?: Json;
  before?: Json[];
}

/** Level bars in the query's order, with a panel beside them for each other scale. */
export function bars(x: Column, measures: Column[], { series, names, before = [] }: BarOptions = {}): Plan {
  const rows = x.values.length;
  const panels = byScale(measures, series ? 1 : Math.max(1, Math.min(4, Math.floor(maxBars / rows))));
  const isGrouped = series !== undefined && !names && !isKey(x);
  const inBand = isGrouped ? countOf(series) : Math.max(...panels.map((panel) => panel.length));
  const step = inBand > 1 ? inBand * 14 + 10 : rows > topBars ? 17 : 24;
  const views = panels.map((y, index) => {
    const { transform, value, ...color } = channelsOf(x, y, panels, series);
    const key = names ?? { ...category(x), ...(isOrdered(x) && !isGrouped ? { sort: null } : {}) };
    const labels = index > 0 ? { axis: { labels: false, title: null } } : {};
    const beside = isGrouped || y.length > 1 ? offset("yOffset", color.color) : {};
    const height = "yOffset" in beside ? { step, for: "position" } : { step };
    const scale = { paddingInner: 0.2, paddingOuter: 0.1 };
    const encoding = { y: { ...key, scale, ...labels }, x: value, ...color, ...beside };
    return { transform: [...before, ...transform], height, mark: "bar", encoding };
  });
  const spec = views.length > 1 ? { hconcat: views, resolve: { scale: { yOffset: "independent" } } } : views[0];
  return { mark: "bar", x, panels, series, spec: spec as Json };
}

/** A bar for each row, under both its names: for pairs that fill little of a grid, such as each region's best three. */
export function pairedBars(outer: Column, inner: Column, measures: Column[]): Plan {
  const pair = "smew pair";
  const group = dateLetters(outer) ? `slice(${datum(outer.name)}, 0, ${dateLetters(outer)})` : datum(outer.name);
  const before = [{ calculate: `${group} + ' · ' + ${datum(inner.name)}`, as: pair }];
  const names = { field: pair, type: "nominal", sort: null, title: `${outer.name} · ${inner.name}` };
  const plan = bars(inner, measures, { series: countOf(outer) <= maxSeries && outer.role !== "time" ? outer : undefined, names, before });
  return { ...plan, series: outer };
}

/** A result that the query ranked keeps its first rows; any other, its largest. */
export function topBarsOf(x: Column, measures: Column[], by: Column): Plan {
  const rising = directionOf(numbersOf(by)) > 0;
  const rank = freeName("rank", new Set(namesOf([x, ...measures])));
  const before = [
    { filter: { field: by.name, valid: true } },
    { window: [{ op: "row_number", as: rank }], sort: [{ field: by.name, order: rising ? "ascending" : "descending" }] },
    { filter: { field: rank, lte: topBars } },
  ];
  const plan = bars(x, measures, { names: { ...category(x), sort: { field: rank, op: "min" } }, before });
  return { ...plan, caveat: `${rising ? "Lowest" : "Top"} ${topBars} of ${x.values.length} by ${by.name}` };
}

/** Cells, with their numbers wherever those fit. */
function cells(x: Json, y: Json, value: Json, numbers: number[], isCohort: boolean): Json {
  const { format, letters } = cellFormat(numbers, isCohort);
  const signed = numbers.some((number) => number < 0) && numbers.some((number) => number > 0);
  const color = { ...value, ...(signed ? { scale: { domainMid: 0, interpolate: "lab" } } : {}), ...(format.endsWith("%") ? { legend: { format } } : {}) };
  const opacity = { expr: `bandwidth('x') >= ${letters * 6 + 3} ? 1 : 0` };
  const lettering = { mark: { type: "text", fontSize: 10, opacity }, encoding: { text: { ...value, format } } };
  return {
    encoding: { x, y },
    layer: [{ mark: "rect", encoding: { color } }, ...(numbers.length <= 600 ? [lettering] : [])],
  };
}

export function heatmap(x: Column, series: Column, measure: Column, isCohort = false): Plan {
  const spec = cells(category(x), category(series), amount(measure), numbersOf(measure), isCohort);
  return { mark: "heatmap", x, panels: [[measure]], series, spec };
}

/** A heat map of a PIVOT, whose columns are the values of a second key. */
export function pivotedHeatmap(x: Column, grid: Column[], isCohort: boolean): Plan {
  const { step, key, value } = fold(x, grid);
  const across = { field: key, type: "ordinal", sort: periodOrder(step.fold) ?? step.fold, title: null };
  const spec = cells(across, category(x), { field: value, type: "quantitative", title: null }, grid.flatMap(numbersOf), isCohort);
  return { mark: "heatmap", x, panels: [grid], spec: { transform: [step, { filter: { field: value, valid: true } }], ...spec } };
}

export function scatter(x: Column, y: Column, dimensions: Column[]): Plan {
  const series = dimensions.find((column) => countOf(column) <= maxSeries && !isKey(column));
  const axis = (column: Column) => ({ ...amount(column), scale: { zero: false, nice: false, padding: 10 }, axis: { tickCount: 6, ...wholeTicks([column]) } });
  const name = dimensions.find((column) => column.role === "label" && column !== series);
  const tooltip = name ? { tooltip: [{ field: name.name }, amount(x), amount(y)] } : {};
  const encoding = { x: axis(x), y: axis(y), ...colour(series), ...tooltip };
  return { mark: "scatter", x, panels: [[y]], series, spec: { mark: "circle", encoding } };
}

const rowCounts = { aggregate: "count", type: "quantitative", title: "rows", axis: { tickMinStep: 1 } };

export function histogram(x: Column): Plan {
  const encoding = { x: { ...amount(x), bin: { maxbins: 20 }, title: x.name }, y: rowCounts };
  return { mark: "histogram", x, panels: [], spec: { mark: "bar", encoding } };
}

/** How many rows have each value. */
export function tally(x: Column): Plan {
  if (isOrdered(x)) return { mark: "line", x, panels: [], spec: { mark: "line", encoding: { x: timeline(x), y: rowCounts } } };
  return { mark: "bar", x, panels: [], spec: { mark: "bar", encoding: { y: { ...category(x), sort: "-x" }, x: rowCounts } } };
}
