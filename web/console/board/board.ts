// The board: pinned queries, run again under the filter whenever it is in view.
import { demand, nameOf } from "../filter/conditions";
import { saveReport, type Section } from "../report/save";
import type { Pin } from "../server";
import { adoptionOffer } from "../shell/adopt";
import type { View } from "../shell/view";
import { button, download, emptyState, h, keepingFocus } from "../ui/dom";
import { attempt } from "../ui/notices";
import { Latest } from "../ui/state";
import type { Workspace } from "../workspace";
import { boardFile } from "./file";
import { Tile } from "./tile";

/** Leaves the browser some of its few connections, and the machine some of its memory. */
const runsAtOnce = 2;

export function boardView(workspace: Workspace): View {
  const tiles = new Map<string, Tile>();
  const grid = h("div.tiles");
  const empty = emptyState("pin", "Nothing is pinned yet", h("p", {}, "Pin an answer or a query’s result. It will follow the filter above."));
  const tools = h(
    "div.actions",
    {},
    button("Refresh", () => (refresh(), workspace.loadCatalog()), "refresh"),
    button("Save as HTML", () => attempt(savePage), "download"),
    button("Save as a report", () => attempt(saveAsReport), "report"),
  );
  const page = h("div.page.wide", {}, h("div.row", {}, h("h1", {}, "Board"), tools), adoptionOffer(workspace), empty, grid);
  const element = h("div.view", { hidden: true, tabIndex: -1 }, page);
  const latest = new Latest();
  let running: Promise<unknown> = Promise.resolve();

  const inOrder = () => workspace.pins.value.flatMap(({ id, title }) => [tiles.get(id)].flatMap((tile) => (tile ? { title, tile } : [])));
  const filterInWords = () => workspace.conditions.value.map((condition) => `${nameOf(condition)}: ${demand(condition)}`);

  function runStale(): void {
    const signal = latest.start();
    if (element.hidden || !workspace.catalog.value) return;
    const queue = inOrder().filter(({ tile }) => tile.expire());
    async function drain(): Promise<void> {
      for (let next = queue.shift(); next && !signal.aborted; next = queue.shift()) await next.tile.run(signal);
    }
    running = Promise.all(Array.from({ length: runsAtOnce }, drain));
  }

  function refresh(): void {
    for (const tile of tiles.values()) tile.forget();
    runStale();
  }

  /** The filter may change again while its rows are awaited. */
  async function settled(): Promise<void> {
    for (let awaited; awaited !== running; ) await (awaited = running);
  }

  async function move(id: string, step: number): Promise<void> {
    const pins = workspace.pins.value;
    const index = pins.findIndex((pin) => pin.id === id);
    const [one, other] = [pins[index], pins[index + step]];
    if (!one || !other) return;
    await workspace.server.keepPin({ id: one.id, place: other.place });
    await workspace.server.keepPin({ id: other.id, place: one.place });
  }

  async function savePage(): Promise<void> {
    const pieces = await workspace.server.boardPieces();
    await settled();
    const cards = inOrder().flatMap(({ title, tile: { outcome, card } }) => (outcome ? { title, outcome, view: card?.view.value, showsChart: card?.showsChart } : []));
    download("smew board", "html", "text/html", boardFile(pieces, { saved: new Date().toISOString(), filter: filterInWords(), cards }));
  }

  async function saveAsReport(): Promise<void> {
    await settled();
    const sections = inOrder().map(({ title, tile: { card } }): Section => (card ? { title, card } : { words: `${title} is left out, as its query fails.` }));
    const filter = filterInWords().join("; ");
    saveReport(workspace, { title: "Board", description: filter && `Filtered by ${filter}`, sections });
  }

  function arrange(pins: Pin[]): void {
    const focused = document.activeElement;
    for (const [id, tile] of tiles)
      if (!pins.some((pin) => pin.id === id)) {
        keepingFocus(() => tile.element.remove(), () => element);
        tiles.delete(id);
      }
    pins.forEach((pin, index) => {
      const tile = tiles.get(pin.id) ?? new Tile(workspace, pin, (step) => move(pin.id, step));
      tiles.set(pin.id, tile);
      tile.follow(pin);
      // Moving a tile reloads its chart, so only those out of place are moved.
      if (grid.children[index] !== tile.element) grid.insertBefore(tile.element, grid.children[index] ?? null);
    });
    if (focused instanceof HTMLElement && grid.contains(focused)) focused.focus();
    empty.hidden = pins.length > 0;
    tools.hidden = pins.length === 0;
    runStale();
  }

  workspace.pins.watch(arrange);
  // The conditions are announced next.
  workspace.catalog.watch(() => tiles.forEach((tile) => tile.forget()));
  workspace.conditions.watch(runStale);
  return { title: "Board", element, show: refresh };
}
