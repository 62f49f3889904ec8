// Specs for results that have no chart, so that a picture of them can still be made.
import { type Json, shorten } from "./json";
import type { Column } from "./table";

const shownRows = 15;
const shownColumns = 6;

const grouped = (digits: string) => digits.replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));

function print(column: Column, row: number): string {
  const value = column.values[row];
  if (typeof value === "object" && value !== null) return shorten(JSON.stringify(value), 30);
  // A decimal too long for a double comes as text, and keeps its digits.
  if (typeof value === "string" && column.role === "measure") return grouped(value.replace(/(\.\d\d)0+$/, "$1"));
  if (typeof value !== "number" || column.role !== "measure") return shorten(String(value), 30);
  const rounded = Math.abs(value) < 1 ? value.toPrecision(3) : value.toFixed(2);
  return grouped(String(Number(rounded)));
}

/** One layer for each style, since a font weight cannot be read from the rows. */
function lettering(width: number, height: number, layers: [Json, Json[]][]): Json {
  const at = (field: string) => ({ field, type: "quantitative", scale: null, axis: null });
  const layer = layers.map(([style, values]) => ({
    data: { values },
    mark: { type: "text", tooltip: false, ...style },
    encoding: { x: at("x"), y: at("y"), text: { field: "text", type: "nominal" } },
  }));
  return { width, height, layer };
}

export function figureSpec(columns: Column[]): Json {
  const cells = columns.map((column) => Math.max(print(column, 0).length * 20, shorten(column.name, 30).length * 7.5) + 32);
  const edge = (count: number) => cells.slice(0, count).reduce((sum, cell) => sum + cell, 0);
  const line = (y: number, text: (column: Column) => string) =>
    columns.map((column, i) => ({ x: (edge(i) + edge(i + 1)) / 2, y, text: text(column) }));
  return lettering(edge(cells.length), 84, [
    [{ fontSize: 34, fontWeight: "bold" }, line(32, (column) => print(column, 0))],
    [{ fontSize: 13 }, line(66, (column) => shorten(column.name, 30))],
  ]);
}

export function tableSpec(columns: Column[], rowCount: number): Json {
  const rows = Math.min(rowCount, shownRows);
  const layers: [Json, Json[]][] = [];
  let left = 0;
  let x = 0;
  for (const column of columns.slice(0, shownColumns)) {
    const cells = Array.from({ length: rows }, (_, row) => print(column, row));
    const heading = shorten(column.name, 30);
    const limit = Math.max(...[heading, ...cells].map((text) => text.length)) * 8 + 8;
    const align = column.role === "measure" ? "right" : "left";
    x = align === "right" ? left + limit : left;
    layers.push([{ align, limit, fontWeight: "bold" }, [{ x, y: 10, text: heading }]]);
    layers.push([{ align, limit }, cells.map((text, row) => ({ x, y: 32 + row * 20, text }))]);
    left += limit + 12;
  }
  const omitted = [
    rowCount === 0 ? "No rows" : "",
    rowCount > rows ? `First ${rows} of ${rowCount} rows` : "",
    columns.length > shownColumns ? `First ${shownColumns} of ${columns.length} columns` : "",
  ].filter(Boolean);
  if (omitted.length > 0) {
    const caption = { x: 0, y: 36 + rows * 20, text: `${omitted.join(". ")}.` };
    layers.push([{ align: "left", fontStyle: "italic" }, [caption]]);
  }
  // Vega widens the picture by what the last column really needs.
  return lettering(x, 26 + rows * 20, layers);
}
