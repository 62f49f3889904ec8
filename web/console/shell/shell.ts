// The frame of the page: the sidebar, the filter bar over one view, and the artifact panel.
import { artifactPanel } from "../artifacts/panel";
import { boardView } from "../board/board";
import { chatView } from "../chat/chat";
import { filterBar } from "../filter/bar";
import { searchView } from "../search/view";
import { sourcesView } from "../sources/sources";
import { sqlView } from "../sql/view";
import { type Child, h, iconButton } from "../ui/dom";
import { attempt, toasts } from "../ui/notices";
import type { Workspace } from "../workspace";
import { sidebar } from "./sidebar";
import { place, type View } from "./view";

export function shell(workspace: Workspace): Child {
  const views = new Map<string, View>([
    ["ask", chatView(workspace)],
    ["sql", sqlView(workspace)],
    ["board", boardView(workspace)],
    ["sources", sourcesView(workspace)],
    ["search", searchView(workspace)],
  ]);
  const side = sidebar(workspace);
  const menu = iconButton("menu", "Menu", () => openMenu(true));
  const top = h("header.top", {}, menu, filterBar(workspace));
  const main = h("main", { tabIndex: -1 }, top, [...views.values()].map(({ element }) => element));
  const shade = h("div.shade", { onclick: () => openMenu(false) });
  const skip = h("button.button.skip", { onclick: () => main.focus() }, "Skip the sidebar");
  const app = h("div.app", {}, skip, side.element, shade, main, artifactPanel(workspace));

  // In a narrow window the sidebar is a drawer.
  function openMenu(open: boolean): void {
    if (main.inert === open) return;
    app.classList.toggle("menu-open", open);
    main.inert = open;
    (open ? side.element.querySelector("a") : menu)?.focus();
  }

  function route(): void {
    const { view: name, rest } = place();
    const view = views.get(name);
    if (!view) {
      history.replaceState(null, "", workspace.model.value ? "#/ask" : "#/sources");
      return route();
    }
    for (const { element } of views.values()) element.hidden = element !== view.element;
    document.title = `${view.title} · smew`;
    side.mark();
    view.show(rest);
    void workspace.loadCatalog();
  }

  menu.classList.add("menu");
  side.element.onclick = ({ target }) => (target as Element).closest("a, nav button") && openMenu(false);
  side.element.onkeydown = ({ key }) => void (key === "Escape" && openMenu(false));
  matchMedia("(max-width: 800px)").onchange = () => openMenu(false);
  addEventListener("hashchange", route);
  // Once the views are on the page, and can take the focus.
  queueMicrotask(route);
  // Files change while the reader is in another program.
  addEventListener("focus", () => void workspace.loadCatalog());
  void attempt(() => Promise.all([workspace.loadConversations(), workspace.loadPins(), workspace.loadArtifacts()]));
  return [app, toasts];
}
