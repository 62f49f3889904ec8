// The script of a saved board. It has no server: it draws the rows in its own file.
import { installTokens } from "../../shared/tokens";
import { Card } from "../card/card";
import { failedCard } from "../card/parts";
import { themeButton } from "../shell/theme";
import { h } from "../ui/dom";
import { toasts } from "../ui/notices";
import type { SavedBoard } from "./file";

const board = JSON.parse(document.getElementById("board")?.textContent ?? "") as SavedBoard & { frame: string };
const frame = { html: board.frame };

const tiles = board.cards.map(({ title, outcome, view, showsChart }) => {
  const shown = view?.spec ? { ...view, kind: showsChart ? ("chart" as const) : ("table" as const) } : view;
  const card = "error" in outcome ? failedCard(outcome.sql, outcome.error.message) : new Card(outcome, { title, frame, view: shown, isEager: true }).element;
  return h("section.tile", {}, h("header", {}, h("h2.title", {}, title)), card);
});
const when = new Date(board.saved).toLocaleString(undefined, { dateStyle: "long", timeStyle: "short" });
const about = h("p.hint", {}, [`Saved from smew on ${when}`, ...board.filter].join(" · "));

installTokens();
document.body.append(h("main.page.wide", {}, h("div.row", {}, h("h1", {}, "Board"), themeButton(false)), about, h("div.tiles", {}, tiles)), toasts);
