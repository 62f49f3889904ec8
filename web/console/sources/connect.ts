// Opening a file or folder. The server reads only the folders that it was given.
import { count } from "../card/format";
import type { Skipped } from "../server";
import { openDialog } from "../ui/dialog";
import { button, fill, folded, form, h, primary } from "../ui/dom";
import { failure, toast } from "../ui/notices";
import { forPerson } from "../ui/wording";
import type { Workspace } from "../workspace";

/** Each path is shown from its granted folder on. */
export function skippedList(skipped: Skipped[], folders: string[]): HTMLDetailsElement {
  const short = (path: string) => path.slice(Math.max(0, ...folders.map((folder) => (path.startsWith(`${folder}/`) ? folder.length + 1 : 0))));
  const items = skipped.slice(0, 500).map(({ path, reason }) => h("li", {}, h("code", { title: path }, short(path)), h("span", {}, forPerson(reason))));
  return folded("skipped", `${count(skipped.length, "file")} skipped`, h("ul", { ariaLabel: "Skipped files" }, items));
}

function connectDialog(workspace: Workspace): void {
  const { folders } = workspace.opening;
  const path = h("input", { required: true, spellcheck: false });
  const submit = h("button.button.primary", {}, "Open");
  const outcome = h("div");

  async function open(wanted: string): Promise<void> {
    if (submit.disabled) return;
    submit.disabled = true;
    fill(outcome, h("p.status", { role: "status" }, "Reading…"));
    try {
      const { sources, skipped } = await workspace.server.connect(wanted);
      await workspace.loadCatalog();
      toast(`Opened ${count(sources.length, "table")}.`);
      fill(outcome, skipped.length > 0 && Object.assign(skippedList(skipped, folders), { open: true }));
      if (skipped.length === 0) dialog.close();
    } catch (error) {
      fill(outcome, failure(error));
    }
    submit.disabled = false;
  }

  const granted = folders.map((folder) => button(folder, () => open(folder), "folder"));
  const help = h("p.hint", {}, "smew reads only the folders that it was given. Add one with ", h("code", {}, "smew serve --data-dir FOLDER"), ".");
  const fields = [h("label", {}, "Path", path), granted.length > 0 && h("div.choices", {}, h("h3", {}, "Granted folders"), granted)];
  const dialog = openDialog("Open a file or folder", form("stack", () => open(path.value.trim()), fields, help, outcome, h("div.buttons", {}, submit)));
}

export const connectButton = (workspace: Workspace): HTMLElement =>
  primary(button("Open a folder", () => connectDialog(workspace), "plus"));
