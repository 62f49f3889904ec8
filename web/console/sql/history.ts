// What was run from the editor, newest first, to search and to take up again.
import { when } from "../card/format";
import type { HistoryEntry } from "../server";
import { confirmed, openDialog } from "../ui/dialog";
import { button, fill, form, h, searchBox, skeleton } from "../ui/dom";
import { attempt, failure } from "../ui/notices";
import type { Workspace } from "../workspace";

const listed = 100;

export function openHistory({ server }: Workspace, take: (sql: string) => void): void {
  const search = searchBox("Find in the history", show);
  const list = h("div.history", {}, skeleton("line"));
  let entries: HistoryEntry[] = [];

  function entry({ sql, failed, updated }: HistoryEntry): HTMLElement {
    const onclick = () => (dialog.close(), take(sql));
    return h("button", { type: "button", onclick }, h("code", {}, sql.trim()), h("small", { className: failed ? "failed" : "" }, failed && "failed · ", when(updated)));
  }

  function show(): void {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = entries.filter(({ sql }) => words.every((word) => sql.toLowerCase().includes(word)));
    const remark = found.length > listed ? `The latest ${listed}. Search for others.` : found.length === 0 && (entries.length > 0 ? "No query has those words." : "Nothing has been run yet.");
    fill(list, found.slice(0, listed).map(entry), remark && h("p.hint", {}, remark));
    clear.hidden = entries.length === 0;
  }

  async function forget(): Promise<void> {
    if (!(await confirmed("Clear the history?", "Every query in it will be gone. Pins and steps stay.", "Clear"))) return;
    await server.clearHistory();
    entries = [];
    show();
  }

  const clear = Object.assign(button("Clear the history", () => attempt(forget), "trash"), { hidden: true });
  const dialog = openDialog("History", form("stack", () => list.querySelector("button")?.click(), search, list, h("div.buttons", {}, clear)));
  dialog.classList.add("wide");
  server.history().then((all) => ((entries = all.reverse()), show()), (error) => fill(list, failure(error)));
}
