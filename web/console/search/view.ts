// The Search view: where a word or value occurs, in every table.
import { count } from "../card/format";
import type { Hit, Note } from "../server";
import { address, type View } from "../shell/view";
import { asText, containsText, quotedText, typedName } from "../sql/language";
import { button, emptyState, fill, form, h, link, skeleton } from "../ui/dom";
import { failure, notesList } from "../ui/notices";
import { Latest } from "../ui/state";
import type { Workspace } from "../workspace";

function hitRow(workspace: Workspace, { table, column, value, count: rows }: Hit, text: string): HTMLElement {
  // A long value comes cut, so its rows are found by the text that was searched for.
  const test = (name: string, cell: string) => (cell.includes("…") ? containsText(name, text) : `${asText(name)} = ${quotedText(cell)}`);
  const sql = table && column && value !== undefined && rows !== undefined && `SELECT *\nFROM ${typedName(table)}\nWHERE ${test(typedName(column), value)}`;
  const where = h("span.where", {}, table ? link(address("sources", table), undefined, table) : "Definitions", column && ` · ${column}`);
  const what = h("span.what", { title: value ?? "" }, value ?? h("span.hint", {}, column ? "The column’s name" : "The table’s name"));
  return h("li", {}, where, what, sql && button(`Show ${count(rows, "row")}`, () => workspace.edit({ sql, runs: true })));
}

export function searchView(workspace: Workspace): View {
  const field = h("input", { type: "search", ariaLabel: "Search all tables", placeholder: "A name, a word or a value", spellcheck: false });
  const output = h("div.stack", {}, h("p.hint", {}, "Looks in the names, titles and cells of every table, in any letter case."));
  const latest = new Latest();

  function search(): void {
    const text = field.value.trim();
    function show({ hits, notes }: { hits: Hit[]; notes: Note[] }): void {
      const list = h("ul.hits.card", { ariaLabel: "Hits" }, hits.map((hit) => hitRow(workspace, hit, text)));
      fill(output, notesList(notes), hits.length > 0 ? list : emptyState("search", "Nothing found", h("p", {}, `No table has “${text}”.`)));
    }
    if (!text) return field.focus();
    fill(output, skeleton("block"));
    void latest.run((signal) => workspace.server.search(text, signal), show, (error) => fill(output, failure(error)));
  }

  const page = h("div.page", {}, h("h1", {}, "Search"), form("finder", search, field, h("button.button.primary", {}, "Search")), output);
  return { title: "Search", element: h("div.view", {}, page), show: () => field.focus() };
}
