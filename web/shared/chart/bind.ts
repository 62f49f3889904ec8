// Puts a query's rows into a spec.
import { accessedName, datumAccess } from "./fields";
import { asObject, copy, eachMember, isObject, type Json, type Note } from "./json";
import { mend } from "./mend";
import { refuse } from "./refuse";
import { unstackAverages } from "./stacking";
import { type Column, columnsOf, freeName, isNumberType, type Table } from "./table";
import { viewsOf } from "./views";

/** Vega reads these as paths or quotes, even when escaped, so each gives way to a look-alike. */
const lookAlikes: Record<string, string> = { ".": "․", "[": "(", "]": ")", "'": "’", '"': "”", "\\": "∖" };

/** The safe key of each column whose name is not one. */
function safeKeys(columns: Column[]): Map<string, string> {
  const taken = new Set(columns.map((column) => column.name));
  const keys = new Map<string, string>();
  for (const { name } of columns) {
    let key = name.replace(/[.[\]'"\\]|[^\S ]/g, (found) => lookAlikes[found] ?? " ");
    // Vega's parser takes these for names, even in quotes.
    if (key === "" || key === "if" || key in Object.prototype) key += " ";
    if (key !== name) keys.set(name, freeName(key, taken));
  }
  return keys;
}

function rename(spec: Json, keys: Map<string, string>): void {
  const keyFor = (text: string) => keys.get(text) ?? keys.get(text.replace(/\\(.)/g, "$1"));
  for (const view of viewsOf(spec))
    for (const { own, whole } of view.channels) {
      const key = typeof own.field === "string" ? keyFor(own.field) : undefined;
      const name = [...keys].find(([, safe]) => safe === key)?.[0];
      if (name && name !== key?.trimEnd() && whole.title === undefined)
        own.title = typeof own.aggregate === "string" ? `${own.aggregate} of ${name}` : name;
    }
  eachMember(spec, (holder, member) => {
    const text = holder[member];
    if (typeof text !== "string" || /^(title|subtitle|text|description)$/.test(member)) return;
    holder[member] =
      keyFor(text) ??
      text.replace(datumAccess, (found, plain?: string, _quote?: string, quoted?: string) => {
        const key = keys.get(accessedName(plain, quoted));
        return key ? `datum["${key}"]` : found;
      });
  });
}

/** A number that a double would change comes as text: exact for a category, rounded for a measure. */
function plottable(column: Column, asCategory: boolean): unknown[] {
  if (!column.values.some((value) => typeof value === "string")) return column.values;
  return column.values.map((value) => {
    if (value === null) return null;
    if (asCategory) return String(value);
    return Number.isFinite(Number(value)) ? Number(value) : null;
  });
}

function rowsOf(table: Table, columns: Column[], keys: Map<string, string>, spec: Json): Json[] {
  const typeOf = new Map(
    viewsOf(spec).flatMap((view) => view.channels.map(({ whole }) => [whole.field, whole.type])),
  );
  const rows = table.rows.map((): Json => ({}));
  columns.forEach((column, index) => {
    const key = keys.get(column.name) ?? column.name;
    const type = typeOf.get(key) ?? (column.role === "label" ? "nominal" : "quantitative");
    const numeric = isNumberType(table.schema[index]?.type ?? "");
    const values = numeric ? plottable(column, type !== "quantitative") : column.values;
    rows.forEach((row, at) => (row[key] = values[at]));
  });
  return rows;
}

/**
 * A copy of `given` that holds the rows of `table`, in their order, and draws the same anywhere.
 * Throws an Error that says what to change.
 */
export function bind(table: Table, given: Json, title?: string): { spec: Json; notes: Note[] } {
  const spec = copy(given);
  refuse(spec);
  const notes: Note[] = [];
  const written = asObject(spec.data).values;
  if (Array.isArray(written) && written.length > 0)
    notes.push({ code: "chart_data", message: "The query's rows replaced the spec's own `data`." });
  delete spec.data;
  // A placeholder such as {"name": "table"} stands for the query's rows as well.
  for (const { spec: view } of viewsOf(spec)) {
    const { name, values } = asObject(view.data);
    if (typeof name === "string" && !values && !(name in asObject(spec.datasets))) delete view.data;
  }

  const columns = columnsOf(table);
  const keys = safeKeys(columns);
  if (keys.size > 0) rename(spec, keys);
  const rows = rowsOf(table, columns, keys, spec);
  const heading = isObject(spec.title) ? spec.title.text : spec.title;
  if (title && !heading) spec.title = isObject(spec.title) ? { ...spec.title, text: title } : title;
  spec.$schema = "https://vega.github.io/schema/vega-lite/v6.json";

  // With no rows, a blank one stands in while the field names are checked.
  const blank = Object.fromEntries(columns.map(({ name }) => [keys.get(name) ?? name, null]));
  spec.data = { values: rows.length > 0 ? rows : [blank] };
  const remarks = mend(spec);
  const floats = columns.filter((_, index) => /^(FLOAT|REAL|DOUBLE)$/.test(table.schema[index]?.type ?? ""));
  unstackAverages(viewsOf(spec), new Set(floats.map(({ name }) => keys.get(name) ?? name)));
  spec.data = { values: rows };
  const empty = { code: "chart_empty", message: "The query gave no rows, so the chart is empty." };
  return { spec, notes: [...notes, ...(rows.length > 0 ? remarks : [empty])] };
}
