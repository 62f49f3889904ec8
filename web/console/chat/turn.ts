// One question and its answer, drawn the same from a stream as from what was kept.
import { artifactChip } from "../artifacts/chip";
import type { Card } from "../card/card";
import { liveCard } from "../card/live";
import { failedCard, pendingCard } from "../card/parts";
import type { Section } from "../report/save";
import type { Answer, AskEvent, Chip, Ending, Refusal } from "../server";
import { button, fill, folded, h } from "../ui/dom";
import { failure, notesList, warningsOf } from "../ui/notices";
import { forPerson } from "../ui/wording";
import type { Workspace } from "../workspace";
import { markdown } from "./markdown";
import { mends } from "./mended";

export const stopped = "query/cancelled";

/** Something that the turn shows, until it is folded away. */
type Shown = { element: HTMLElement } & ({ words: string } | { card: Card } | { refusal: Refusal });

export class TurnView {
  readonly element: HTMLElement;
  private readonly parts = h("div.parts");
  private readonly status = h("p.status", { role: "status" }, "Thinking…");
  private shown: Shown[] = [];
  private words?: Shown & { words: string };
  private drawingWords?: number;
  private pending?: HTMLElement;
  private answers = 0;

  constructor(
    private readonly workspace: Workspace,
    readonly question: string,
    private readonly isKept: boolean,
    /** What the reader has made of its Nth answer. */
    private readonly chipOf: (n: number) => Chip & { keep(chip: Chip): Promise<unknown> },
  ) {
    this.element = h("section.turn", { ariaBusy: "true" }, h("h2.question", {}, question), this.parts, this.status);
  }

  private add<T extends Shown>(part: T): T {
    this.shown.push(part);
    this.parts.append(part.element);
    return part;
  }

  private drawWords(): void {
    clearTimeout(this.drawingWords);
    this.drawingWords = undefined;
    if (this.words) fill(this.words.element, markdown(this.words.words));
  }

  take(event: AskEvent): void {
    if (event.type === "started") return;
    fill(this.status, event.type === "waiting" ? event.message : event.type === "answer" && "Reading the result…");
    if (event.type === "waiting") return;
    if (event.type === "text") {
      // Some models send only white space before a query.
      if (!this.words && !event.text.trim()) return;
      (this.words ??= this.add({ element: h("div.words"), words: "" })).words += event.text;
      this.drawingWords ??= setTimeout(() => this.drawWords(), 40);
      return;
    }
    this.drawWords();
    this.words = undefined;
    this.pending?.remove();
    if (event.type === "query") this.pending = this.parts.appendChild(pendingCard(event.sql));
    else this.addAnswer(event);
  }

  /** Why a part is no longer news, now that `answer` has come. Only a query that was mended is said to be. */
  private reasonToFold(part: Shown, answer: Answer): string | undefined {
    if ("refusal" in part) return `A query failed: ${part.refusal.error.message.split("\n")[0]}`;
    if ("card" in part && mends(answer, part.card.answer)) return `A query was warned about, and written again: ${warningsOf(part.card.answer.notes)[0]?.message}`;
    return undefined;
  }

  private addAnswer(answer: Answer | Refusal): void {
    const { workspace, question: title, isKept } = this;
    const chip = this.chipOf(this.answers++);
    if ("error" in answer) return void this.add({ element: failedCard(answer.sql, answer.error.message), refusal: answer });
    this.shown = this.shown.filter((part) => {
      const reason = this.reasonToFold(part, answer);
      if (!reason) return true;
      const fold = folded("earlier", forPerson(reason));
      part.element.replaceWith(fold);
      fold.append(part.element);
      return false;
    });
    const card = liveCard(workspace, answer, { title, isKept, isEditable: true, choice: chip.chart, onChoice: (chart) => void chip.keep({ chart }) });
    const opener = artifactChip(workspace, card, title, { artifact: chip.artifact, keep: (artifact) => chip.keep({ artifact }) });
    this.add({ element: h("div.parts", {}, card.element, opener), card });
  }

  end({ notes, error }: Ending, askAgain: () => void): void {
    this.drawWords();
    this.pending?.remove();
    this.element.ariaBusy = null;
    const why = error && (error.code === stopped ? h("p.hint", {}, "Stopped.") : failure(error.message));
    const ending = h("div.ending", {}, notesList(notes), why, error && button("Ask again", askAgain, "refresh"));
    this.status.replaceWith(ending);
  }

  /** For a report: what is on show, without the queries that failed. */
  sections(): Section[] {
    return [{ heading: this.question }, ...this.shown.flatMap((part) => ("refusal" in part ? [] : part))];
  }
}
