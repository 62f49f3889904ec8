import { button, type Child, fill, form, h, iconButton } from "./dom";
import { failure } from "./notices";

/** A modal dialog, under `anchor` if there is one. It leaves the page when it is closed. */
export function openDialog(title: string, content: Child, anchor?: Element): HTMLDialogElement {
  const close = iconButton("close", "Close", () => dialog.close());
  const body = h("div.dialog-body", {}, h("h2", {}, title), content, close);
  const dialog = h("dialog", { ariaLabel: title, onclose: () => dialog.remove() }, body);
  dialog.onpointerdown = ({ target }) => {
    if (target === dialog) dialog.close();
  };
  if (anchor) {
    const { left, bottom } = anchor.getBoundingClientRect();
    dialog.classList.add("anchored");
    dialog.style.setProperty("--left", `${left}px`);
    dialog.style.setProperty("--top", `${bottom + 6}px`);
  }
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function confirmed(title: string, detail: string, verb: string): Promise<boolean> {
  const agree = button(verb, () => dialog.close("yes"));
  const buttons = h("div.buttons", {}, button("Cancel", () => dialog.close()), agree);
  const dialog = openDialog(title, [h("p", {}, detail), buttons]);
  agree.classList.add("danger");
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}

/** Asks for a new name. It stays open, with the reason, until `keep` succeeds. */
export function rename(title: string, name: string, keep: (name: string) => Promise<unknown>): void {
  const field = h("input", { value: name, required: true, maxLength: 200, pattern: ".*\\S.*" });
  const problem = h("div");
  const send = () => keep(field.value.trim()).then(() => dialog.close(), (error) => fill(problem, failure(error)));
  const buttons = h("div.buttons", {}, h("button.button.primary", {}, "Rename"));
  const dialog = openDialog(title, form("stack", send, h("label", {}, "Name", field), problem, buttons));
  field.select();
}
