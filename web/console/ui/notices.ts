// What the page tells its reader beside the data.
import { messageOf } from "../../shared/chart/json";
import type { Note } from "../server";
import { folded, h, iconButton } from "./dom";
import { icon } from "./icons";
import { forPerson } from "./wording";

/** The engine points into a query with a ^ on the line below, which needs letters of one width. */
const words = (message: string) => h("span", { className: /\n *\^/.test(message) ? "code" : "" }, forPerson(message));

export const warningsOf = (notes: Note[] = []): Note[] => notes.filter(({ level }) => level !== "info");

export function warningList(notes?: Note[]): HTMLElement | false {
  const items = warningsOf(notes).map(({ message }) => h("li", {}, icon("warning"), words(message)));
  return items.length > 0 && h("ul.notes", { ariaLabel: "Warnings" }, items);
}

export function infoList(notes: Note[] = []): HTMLElement | false {
  const items = notes.filter(({ level }) => level === "info").map(({ message }) => h("li", {}, icon("info"), words(message)));
  return items.length > 0 && h("ul.infos", { ariaLabel: "Notes" }, items);
}

/** The warnings, and the other notes folded under them. */
export function notesList(notes?: Note[]): (HTMLElement | false)[] {
  const infos = infoList(notes);
  return [warningList(notes), infos && folded("reading", "How this was read", infos)];
}

export const failure = (error: unknown): HTMLElement =>
  h("p.failure", { role: "alert" }, icon("warning"), words(messageOf(error)));

/** Add it to the page once. */
export const toasts = h("div.toasts", { role: "status" });

export function toast(message: string, milliseconds = 3500): void {
  const element = h("p", {}, message);
  toasts.replaceChildren(element);
  setTimeout(() => element.remove(), milliseconds);
}

/** Runs what a click asked for, and says so if it fails. */
export async function attempt(work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    toast(forPerson(messageOf(error)), 10_000);
  }
}

export function copyButton(what: string, text: () => string): HTMLElement {
  const copy = () => navigator.clipboard.writeText(text()).then(() => toast(`Copied the ${what}.`));
  return iconButton("copy", `Copy ${what}`, () => attempt(copy));
}
