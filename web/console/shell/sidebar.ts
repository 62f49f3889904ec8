import { when } from "../card/format";
import { removeConversation } from "../chat/manage";
import type { Heading } from "../server";
import { iconOf } from "../sources/table";
import { button, fill, h, iconButton, keepingFocus, link, searchBox, skeleton } from "../ui/dom";
import { icon } from "../ui/icons";
import { attempt, failure } from "../ui/notices";
import { Latest } from "../ui/state";
import type { Workspace } from "../workspace";
import { themeButton } from "./theme";
import { address, place } from "./view";

const compact = new Intl.NumberFormat(undefined, { notation: "compact" });

function conversationItem(workspace: Workspace, heading: Heading): HTMLElement {
  const { id, title, asked_at: time } = heading;
  const entry = link(address("ask", id), undefined, h("span", { title }, title), h("small", { ariaHidden: "true" }, when(time)));
  return h("li", {}, entry, iconButton("trash", `Delete: ${title}`, () => attempt(() => removeConversation(workspace, heading))));
}

/** `mark` shows which of its links is the current page. */
export function sidebar(workspace: Workspace): { element: HTMLElement; mark(): void } {
  const pinned = h("small", { ariaHidden: "true" });
  const tables = h("ul", { ariaLabel: "Tables" });
  const conversations = h("ul", { ariaLabel: "Conversations" });
  const finder = searchBox("Find a conversation", listConversations, 150);
  const finding = new Latest();
  const chats = h("section", {}, h("h2", {}, "Conversations"), finder, conversations);
  const model = h("span.model");
  // Ask leads back to the conversation that was open last.
  const ask = link("#/ask", "ask", h("span", {}, "Ask"));
  const anew = iconButton("plus", "New conversation", () => (location.hash = "#/ask"));
  const nav = h(
    "nav",
    { ariaLabel: "Views" },
    h("div", {}, ask, anew),
    link("#/sql", "code", h("span", {}, "SQL")),
    link("#/board", "board", h("span", {}, "Board"), pinned),
    link("#/sources", "folder", h("span", {}, "Sources")),
    link("#/search", "search", h("span", {}, "Search")),
    button("Artifacts", () => workspace.panel.set({}), "chart"),
  );
  const element = h(
    "aside.sidebar",
    { ariaLabel: "Sidebar" },
    h("p.brand", {}, icon("bird"), "smew"),
    nav,
    h("div.lists", {}, h("section", {}, h("h2", {}, "Tables"), tables), chats),
    h("footer", {}, model, themeButton()),
  );

  function mark(): void {
    if (place().view === "ask") ask.hash = location.hash;
    anew.hidden = ask.hash === "#/ask";
    for (const anchor of element.querySelectorAll("a")) anchor.ariaCurrent = anchor.hash === location.hash ? "page" : null;
  }

  function listConversations(): void {
    function show(found: Heading[]): void {
      const items = workspace.conversations.value.filter(({ id }) => found.some((other) => other.id === id)).map((heading) => conversationItem(workspace, heading));
      keepingFocus(() => fill(conversations, items, items.length === 0 && h("li.hint", {}, "None has those words")), () => ask);
      mark();
    }
    const text = finder.value.trim();
    finding.stop();
    if (text) void finding.run(() => workspace.server.conversations(text), show, (error) => fill(conversations, h("li", {}, failure(error))));
    else show(workspace.conversations.value);
  }

  workspace.model.watch((name) => {
    model.textContent = name ?? "No model";
    model.classList.toggle("on", name !== null);
  });
  workspace.pins.watch((pins) => fill(pinned, pins.length > 0 && String(pins.length)));
  workspace.catalog.watch((catalog) => {
    const items = catalog?.sources.map((source) => {
      const { name, row_count: rows } = source;
      const size = typeof rows === "number" && h("small", { ariaHidden: "true" }, compact.format(rows));
      return h("li", {}, link(address("sources", name), iconOf(source), h("span", { title: name }, name), size));
    });
    fill(tables, items ?? h("li", {}, skeleton("line")), items?.length === 0 && h("li.hint", {}, "None yet"));
    mark();
  });
  workspace.conversations.watch((headings) => {
    if (!headings.some(({ id }) => address("ask", id) === ask.hash)) ask.hash = "#/ask";
    chats.hidden = headings.length === 0;
    finder.hidden = headings.length < 2 && !finder.value;
    listConversations();
  });
  return { element, mark };
}
