// The parts of a card that never change, and the cards that have no rows.
import type { Answer, Table } from "../server";
import { highlighted } from "../sql/language";
import { type Child, folded, h, skeleton } from "../ui/dom";
import { icon } from "../ui/icons";
import { failure } from "../ui/notices";
import { exact, spellersOf } from "./format";

export function figures(answer: Answer): HTMLElement {
  const { schema, rows: [row = []] } = answer.result;
  const entries = spellersOf(answer).map((spell, index) => {
    const value = row[index];
    const text = value === null ? "null" : spell(value);
    const figure = h("dd", { title: exact(value), className: value === null ? "null" : text.length > 24 ? "long" : "" }, text);
    return h("div", {}, h("dt", {}, schema[index]?.name), figure);
  });
  return h("dl.figures", {}, entries);
}

/** The text that EXPLAIN draws, which a cell's one line would ruin. */
export const plan = ({ schema, rows }: Table): HTMLElement | undefined =>
  schema[1]?.name === "explain_value" ? h("pre.code.plan", { tabIndex: 0 }, rows.map(([, text]) => exact(text)).join("\n")) : undefined;

export const filterWords = ({ filter, keeps_figures: keepsFigures }: Answer): string =>
  filter ? `${filter}${keepsFigures ? ". Shares, ranks and totals are still among all rows." : ""}` : "";

export function filterLine(answer: Answer): Child {
  const words = filterWords(answer);
  return words && h("p.filtered", { title: words }, icon("filter"), h("span", {}, words));
}

/** `ran` is the same with the filter written in. */
export function foldedSql(sql: string, ran?: string, notes?: Child): HTMLElement {
  const details = folded("sql", notes ? "SQL, and how the files were read" : "SQL");
  const show = () => details.append(highlighted(sql), ...(ran ? [h("p.hint", {}, "With the filter"), highlighted(ran)] : []), h("div", {}, notes));
  details.addEventListener("toggle", show, { once: true });
  return details;
}

export const failedCard = (sql: string, message: string): HTMLElement =>
  h("article.card.failed", { ariaLabel: "A query that did not run" }, failure(message), foldedSql(sql));

/** Laid out as a chart's card is, so that little moves when the rows come. */
export const pendingCard = (sql: string): HTMLElement =>
  h("article.card.pending", { ariaBusy: "true" }, h("header", {}, h("span.size", {}, "Running…")), skeleton("block"), foldedSql(sql));
