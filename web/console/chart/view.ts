// What a result is shown as: figures, a table, or a chart that is recommended or chosen.
import { bind } from "../../shared/chart/bind";
import { asObject, isObject, type Json, messageOf, texts } from "../../shared/chart/json";
import { periodOrder } from "../../shared/chart/periods";
import { type Recommendation, recommend } from "../../shared/chart/recommend";
import { distinct, type Table } from "../../shared/chart/table";
import { valuesOf, viewsOf } from "../../shared/chart/views";
import type { Note } from "../server";
import { type Choice, keysOf, specOf } from "./choice";

export interface View {
  /** What the card opens with. */
  kind: "figure" | "chart" | "table";
  /** The columns whose values name a mark. */
  keys: string[];
  /** Where there is a chart: Vega-Lite that holds the rows. */
  spec?: Json;
  /** What the chart leaves out. */
  notes: Note[];
}

/** A chart that leaves out more columns than this is a side view of a listing, such as SELECT *. */
const mostUndrawn = 2;

/** The spec with this title, unless it has one, and with `remarks` under it. */
export function captioned(spec: Json, title: string, remarks: string[] = []): Json {
  const own = isObject(spec.title) ? spec.title : { text: spec.title };
  const subtitle = [...texts(own.subtitle), ...remarks].map((text) => (remarks.length > 0 ? text.replace(/[^.]$/, "$&.") : text)).join(" ");
  return { ...spec, title: { ...own, text: texts(own.text).join(" ") || title, subtitle: subtitle || undefined } };
}

const colourings = (spec: Json) =>
  viewsOf(spec).flatMap((view) =>
    view.channels.filter(({ name, whole }) => name === "color" && whole.type === "nominal" && !whole.timeUnit).map((channel) => ({ own: channel.own, values: valuesOf(view, channel) })),
  );

/** Gives each series of `spec` the colour that it has in `whole`, the same chart with no filter. */
function keepColours(spec: Json, whole: Json): void {
  for (const { own, values } of colourings(spec)) {
    const all = distinct(colourings(whole).find((other) => other.own.field === own.field)?.values ?? []);
    if (!values || all.length === 0 || own.scale !== undefined) continue;
    const given = Array.isArray(own.sort) || own.sort === null;
    const order = (typeof all[0] === "string" && periodOrder(all)) || (given ? all : all.toSorted((a, b) => (a === null || (b !== null && (a as string) < (b as string)) ? -1 : 1)));
    const domain = distinct([...order, ...values]);
    own.scale = { domain };
    if (own.legend !== null) own.legend = { ...asObject(own.legend), values: domain.filter((value) => values.includes(value)) };
  }
}

function chosenView(table: Table, choice: Choice, whole: Table): View {
  const cut = table.truncated ? [`Only the first ${table.rows.length.toLocaleString()} rows`] : [];
  const spec = specOf(choice, whole);
  return { kind: "chart", keys: keysOf(choice), ...bind(table, choice.title || table.truncated ? captioned(spec, choice.title ?? "", cut) : spec) };
}

const outline = ({ mark, x, series }: Recommendation) => JSON.stringify([mark, x, series]);

/** A filter does not turn a chart into another, nor into a figure. */
function recommendedView(table: Table, whole: Table): View {
  const own = recommend(table);
  const usual = whole === table ? own : recommend(whole);
  const { view: kind, keys, spec, x, panels = [], series } = usual.view !== "chart" || outline(own) === outline(usual) ? own : usual;
  if (kind !== "chart" || table.rows.length === 0) return { kind: kind === "figure" ? kind : "table", keys: [], notes: [] };
  const isListing = table.schema.length - [x, ...panels.flat(), series].filter(Boolean).length > mostUndrawn;
  return { kind: isListing ? "table" : kind, keys, ...bind(table, spec === own.spec ? spec : { ...spec, title: undefined }) };
}

/** `whole` is the same query's result with no filter. */
export function viewOf(table: Table, choice?: Choice | null, whole: Table = table): View {
  const draw = (rows: Table) => (choice ? chosenView(rows, choice, whole) : recommendedView(rows, whole));
  try {
    const view = draw(table);
    if (view.spec) keepColours(view.spec, (whole === table ? view : draw(whole)).spec ?? {});
    return view;
  } catch (error) {
    // Rows that no chart can hold are still an answer.
    return { kind: "table", keys: [], notes: choice ? [{ code: "chart_failed", message: `The chosen chart does not fit these rows. ${messageOf(error)}` }] : [] };
  }
}
