// A chart as its reader chose it, and the Vega-Lite spec for that. Pins and conversations store a Choice.
import { asObject, type Json, texts } from "../../shared/chart/json";
import { recommend } from "../../shared/chart/recommend";
import { type Column, columnsOf, distinct, freeName, present, type Table } from "../../shared/chart/table";
import { viewsOf } from "../../shared/chart/views";

export const chartTypes = {
  bars: "Bars",
  columns: "Columns",
  line: "Line",
  area: "Area",
  scatter: "Scatter",
  pie: "Pie",
  heatmap: "Heat map",
  histogram: "Histogram",
};

export const combinings = { sum: "Sum", mean: "Average", median: "Median", min: "Least", max: "Greatest" };

export interface Choice {
  type: keyof typeof chartTypes;
  /** Its categories, its time, or a scatter's first number. */
  x: string;
  /** With none, it counts rows. */
  y: string[];
  /** The column that colours it, or gives a heat map its rows. */
  series?: string;
  /** The colour of a chart that has one series. */
  paint?: string;
  /** How rows that share a mark become one. Without it they are drawn as they are. */
  combine?: keyof typeof combinings;
  isStacked?: boolean;
  title?: string;
}

export const isNumeric = (column: Column): boolean => column.values.some((value) => typeof value === "number");

/** The columns whose values name a mark. */
export function keysOf({ type, x, series }: Choice): string[] {
  if (type === "histogram") return [];
  return distinct(texts(type === "scatter" ? series : type === "pie" ? x : [x, series])) as string[];
}

/** Whether several rows would fall on one mark. */
export function repeats(choice: Choice, table: Table): boolean {
  if (choice.type === "scatter" || choice.type === "histogram") return false;
  const keys = columnsOf(table).filter(({ name }) => keysOf(choice).includes(name));
  return new Set(table.rows.map((_, row) => JSON.stringify(keys.map(({ values }) => values[row])))).size < table.rows.length;
}

/** Where editing starts: the recommended chart, or else the nearest that the rows allow. */
export function firstChoice(table: Table): Choice {
  const { mark, x, y = [], series } = recommend(table);
  if (mark && x !== undefined) return { type: mark === "bar" ? "bars" : mark, x, y, series };
  const columns = columnsOf(table).filter(({ role }) => role !== "other");
  const key = columns.find(({ role }) => role !== "measure") ?? columns[0];
  const measure = columns.find((column) => column.role === "measure" && column !== key);
  const type = key?.role === "time" ? "line" : key?.role === "measure" && !measure ? "histogram" : "columns";
  const choice: Choice = { type, x: key?.name ?? "", y: texts(measure?.name) };
  return repeats(choice, table) ? { ...choice, combine: "sum" } : choice;
}

const typesOfMarks: Record<string, Choice["type"]> = { bar: "columns", line: "line", area: "area", point: "scatter", circle: "scatter", arc: "pie", rect: "heatmap" };

/** The nearest choice to a stored spec, whose rows are `table`. */
export function choiceOfSpec(spec: Json, table: Table): Choice {
  const views = viewsOf(spec);
  const channels = views.flatMap((view) => view.channels);
  const names = columnsOf(table).map(({ name }) => name);
  const channel = (name: string) => channels.find((each) => each.name === name)?.whole ?? {};
  const field = (name: string) => names.find((known) => known === channel(name).field);
  const kind = typesOfMarks[String(views.find((view) => view.mark)?.mark)];
  const isSideways = kind === "columns" && channel("x").type === "quantitative" && channel("y").type !== "quantitative";
  const [key, value, series] = kind === "pie" ? ["color", "theta", ""] : kind === "heatmap" ? ["x", "color", "y"] : isSideways ? ["y", "x", "color"] : ["x", "y", "color"];
  const x = field(key);
  if (!kind || x === undefined) return firstChoice(table);
  const folded = views.flatMap((view) => view.transforms.flatMap(([step]) => texts(step.fold)));
  const combine = String(channel(value).aggregate);
  return {
    type: channel("x").bin ? "histogram" : isSideways ? "bars" : kind,
    x,
    y: folded.length > 0 ? folded : texts(field(value)),
    series: field(series),
    paint: texts(asObject(spec.mark).color)[0],
    combine: combine in combinings ? (combine as Choice["combine"]) : undefined,
    isStacked: /^(columns|area)$/.test(kind) && !channels.some(({ name, whole }) => name.endsWith("Offset") || whole.stack === null),
  };
}

/** Days and months are named as such, and not by their first moment. */
function categoryOf(field: string, column?: Column): Json {
  const all = (pattern: RegExp) => column?.role === "time" && present(column.values).every((value) => pattern.test(String(value)));
  const timeUnit = all(/^\d{4}-\d\d-01([T ]00:00:00)?$/) ? "yearmonth" : all(/^\d{4}-\d\d-\d\d[T ]00:00:00$/) ? "yearmonthdate" : undefined;
  return { field, type: column?.role === "label" ? "nominal" : "ordinal", timeUnit, title: timeUnit && field };
}

/** A spec without rows, for bind(). */
export function specOf(choice: Choice, table: Table): Json {
  const { type, x, y, series, paint, combine, isStacked } = choice;
  const columns = columnsOf(table);
  const column = columns.find(({ name }) => name === x);
  const category = (field: string) => categoryOf(field, columns.find(({ name }) => name === field));
  const taken = new Set(columns.map(({ name }) => name));
  const [measure, value] = [freeName("measure", taken), freeName("value", taken)];
  const isFolded = y.length > 1 && !/^(pie|heatmap|histogram)$/.test(type);
  const counted = { aggregate: "count", type: "quantitative", title: "rows" };
  const title = isFolded ? null : combine ? `${combinings[combine].toLowerCase()} of ${y[0]}` : undefined;
  const amount = y.length === 0 ? counted : { field: isFolded ? value : y[0], type: "quantitative", aggregate: type === "scatter" ? undefined : combine, title };
  const color = isFolded ? { field: measure, type: "nominal", sort: null, title: null } : series === undefined ? undefined : { field: series, type: "nominal" };
  const beside = isStacked ? undefined : color && color.field !== x ? { ...color } : undefined;
  const scale = { field: x, type: "quantitative", scale: { zero: false, nice: type === "scatter" } };
  const along = column?.role === "time" ? { field: x, type: "temporal" } : column && column.role !== "label" && isNumeric(column) ? scale : category(x);
  const hasPoints = distinct(column?.values ?? []).length <= 60;
  const isLong = column?.role === "time" && !hasPoints;
  const drawings: Record<Choice["type"], [Json, Json]> = {
    bars: [{ type: "bar" }, { y: category(x), x: amount, color, yOffset: beside }],
    columns: [{ type: "bar" }, { x: isLong ? along : category(x), y: amount, color, xOffset: isLong ? undefined : beside }],
    line: [{ type: "line", point: hasPoints && (paint ? { color: paint } : true) }, { x: along, y: amount, color }],
    area: [{ type: "area", opacity: isStacked || !color ? 0.85 : 0.45 }, { x: along, y: { ...amount, stack: isStacked ? "zero" : null }, color }],
    scatter: [{ type: "circle", size: 50 }, { x: along, y: { ...amount, scale: { zero: false } }, color }],
    pie: [{ type: "arc", innerRadius: 50 }, { theta: amount, color: { ...category(x), type: "nominal" } }],
    heatmap: [{ type: "rect" }, { x: category(x), y: series === undefined ? undefined : category(series), color: amount }],
    histogram: [{ type: "bar" }, { x: { field: x, type: "quantitative", bin: { maxbins: 20 }, title: x }, y: counted, color: series === undefined ? undefined : color }],
  };
  const [mark, encoding] = drawings[type];
  const spec = { transform: isFolded ? [{ fold: y, as: [measure, value] }] : undefined, mark: { ...mark, color: paint }, encoding };
  return JSON.parse(JSON.stringify(spec)) as Json;
}
