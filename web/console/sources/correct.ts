// A file's cells as they were saved, beside the controls that overrule how they are read.
import type { Source, Table } from "../server";
import { button, type Child, chooser, fill, form, h, iconButton } from "../ui/dom";
import { attempt, failure, infoList, toast, warningList } from "../ui/notices";
import type { Workspace } from "../workspace";

type Pairs = [string, string][];

const types: Pairs = [
  ["text", "Text"],
  ["integer", "Whole number"],
  ["decimal_point", "Number, as 1,234.5"],
  ["decimal_comma", "Number, as 1.234,5"],
  ["date", "Date"],
  ["timestamp", "Date and time"],
  ["time", "Time of day"],
  ["boolean", "Yes or no"],
];
const dateOrders: Pairs = [["dmy", "Day, month, year"], ["mdy", "Month, day, year"], ["ymd", "Year, month, day"]];
const separators: Pairs = [["comma", "Comma"], ["semicolon", "Semicolon"], ["tab", "Tab"], ["pipe", "Bar"], ["space", "Space"], ["fixed", "Fixed widths"], ["none", "None"]];

/** Formats that declare their own columns, so that only a type can be overruled. */
const declared = /^(parquet|duckdb|sqlite|delta)$/;
const sheets = /^(xlsx?|xlsb|ods|html)$/;

function rawCells(workspace: Workspace, name: string, first: Table, useAsHeader?: (row: number) => void): HTMLElement {
  const body = h("tbody");
  let last = 0;

  function add({ rows, truncated }: Table): void {
    for (const [number, ...cells] of rows) {
      last = Number(number);
      const row = last;
      const label = useAsHeader ? h("button", { type: "button", title: "Use this row as the header", onclick: () => useAsHeader(row) }, String(row)) : String(row);
      body.append(h("tr", {}, h("th", { scope: "row" }, label), cells.map((cell) => h("td", { title: String(cell ?? "") }, String(cell ?? "")))));
    }
    more.hidden = !truncated;
  }

  const more = button("More rows", () => attempt(async () => add((await workspace.server.peek(name, last)).result)));
  const head = h("tr", {}, first.schema.map((field, index) => h("th", { scope: "col" }, index > 0 && field.name)));
  add(first);
  return h("div.card.raw", {}, h("div.scroller", { tabIndex: 0, ariaLabel: "Cells as saved" }, h("table", {}, h("thead", {}, head), body), more));
}

export async function correctionTab(workspace: Workspace, source: Source): Promise<Child> {
  const { server } = workspace;
  const { name, kind, corrections = {} } = source;
  const keys = { ...corrections };
  const problem = h("div");
  const set = (key: string) => (value: string) => void (keys[key] = value);

  async function apply(given: Record<string, string>): Promise<void> {
    const wanted = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== ""));
    try {
      fill(problem, h("p.status", { role: "status" }, "Reading…"));
      await server.correct(name, wanted);
      await workspace.loadCatalog();
      fill(problem);
      toast(Object.keys(wanted).length > 0 ? `Corrected. ${name} will be read this way from now on.` : `${name} is read as smew guesses again.`);
    } catch (error) {
      fill(problem, failure(error));
    }
  }

  function text(label: string, key: string, example: string): HTMLLabelElement {
    const field = h("input", { value: keys[key] ?? "", placeholder: example, spellcheck: false });
    field.oninput = () => set(key)(field.value.trim());
    return h("label", {}, label, field);
  }

  function list(label: string, key: string, guess: string, choices: Pairs): HTMLElement {
    const own = keys[key] ?? "";
    const unlisted: Pairs = own && !choices.some(([value]) => value === own) ? [[own, own]] : [];
    return chooser(label, [["", guess], ...choices, ...unlisted], own, set(key));
  }

  const header = text("Header row", "header_row", "e.g. 3, or 0 for none");
  function useAsHeader(row: number): void {
    set("header_row")((header.control as HTMLInputElement).value = String(row));
    void apply(keys);
  }

  const hasLayout = !declared.test(kind);
  const isText = hasLayout && !sheets.test(kind) && !kind.startsWith("json");
  const layout = hasLayout && [header, text("Range", "range", "e.g. B3:F20"), list("Date order", "date_order", "As guessed", dateOrders)];
  const dialect = isText && [list("Separator", "separator", "As guessed", separators), text("Encoding", "encoding", "e.g. windows-1252")];
  const columns = source.columns.map((field) => list(field.name, `type.${field.name}`, keys[`type.${field.name}`] ? "As guessed" : field.type.toLowerCase(), types));
  const undo = Object.keys(corrections).length > 0 && iconButton("undo", "Forget the corrections", () => apply({}));
  const controls = form(
    "stack correction",
    () => apply(keys),
    h("div.row", {}, h("h2", {}, "Correct the reading"), undo, h("button.button.primary", {}, "Apply")),
    problem,
    h("div.controls", {}, layout, dialect),
    columns.length > 0 && [h("h3", {}, "Types"), h("div.types", {}, columns)],
  );

  // A file that cannot be read is the one that most needs the controls.
  const cells = server.peek(name, 0).then(({ result }) => rawCells(workspace, name, result, hasLayout ? useAsHeader : undefined), failure);
  const { notes } = await server.readingNotes(name).catch(() => ({ notes: [] }));
  return [warningList(notes), infoList(notes), h("div.beside", {}, await cells, controls)];
}
