// One pin on the board: its title and the card of its last run.
import { messageOf } from "../../shared/chart/json";
import type { Card } from "../card/card";
import { liveCard } from "../card/live";
import { failedCard, pendingCard } from "../card/parts";
import type { Answer, Condition, Pin, Refusal } from "../server";
import { confirmed } from "../ui/dialog";
import { fill, h, iconButton, keepingFocus } from "../ui/dom";
import { icon } from "../ui/icons";
import { attempt } from "../ui/notices";
import type { Workspace } from "../workspace";

export class Tile {
  readonly element: HTMLElement;
  outcome?: Answer | Refusal;
  card?: Card;
  /** Its answer with no filter, from which its chart takes its type and colours. */
  private unfiltered?: Answer;
  /** The conditions that its outcome is for, as JSON. */
  private ranUnder?: string;
  private saving = Promise.resolve();
  private readonly body = h("div");
  private readonly title = h("input.title", { title: "Rename", ariaLabel: "Title", maxLength: 200 });
  private readonly ignores = iconButton("unfilter", "Ignore the filter", () => this.change({ ignores_filter: !this.pin.ignores_filter }));
  private readonly apart = h("p.apart", {}, icon("unfilter"), "This pin ignores the filter.");

  constructor(
    private readonly workspace: Workspace,
    private pin: Pin,
    move: (step: number) => Promise<void>,
  ) {
    const reloading = (work: () => Promise<unknown>) => () => attempt(() => work().then(() => workspace.loadPins()));
    const unpin = async () => (await confirmed("Unpin this query?", `“${this.pin.title}” will leave the board.`, "Unpin")) && workspace.server.removePin(pin.id);
    const tools = [
      this.ignores,
      iconButton("left", "Move earlier", reloading(() => move(-1))),
      iconButton("right", "Move later", reloading(() => move(1))),
      iconButton("close", "Unpin", reloading(unpin)),
    ];
    this.title.onchange = () => this.change({ title: this.title.value.trim() || this.pin.title }).then(() => (this.title.value = this.pin.title));
    this.title.onkeydown = ({ key }) => void (key === "Escape" && (this.title.value = this.pin.title));
    fill(this.body, pendingCard(pin.sql));
    this.element = h("section.tile", { tabIndex: -1 }, h("header", {}, this.title, tools), this.apart, this.body);
    this.follow(pin);
  }

  follow(pin: Pin): void {
    this.pin = pin;
    if (document.activeElement !== this.title) this.title.value = pin.title;
    this.ignores.ariaPressed = String(Boolean(pin.ignores_filter));
    this.apart.hidden = !pin.ignores_filter;
  }

  /** In the order that they were made. One that fails says so, and leaves the pin as it was. */
  private change(part: Partial<Pin>): Promise<void> {
    const { workspace } = this;
    const keep = () => workspace.server.keepPin({ id: this.pin.id, ...part }).then(() => workspace.loadPins());
    return (this.saving = this.saving.then(() => attempt(keep)));
  }

  /** A click on its own chart leaves it whole. */
  private get conditions(): Condition[] {
    return this.pin.ignores_filter ? [] : this.workspace.conditions.value.filter(({ pin }) => pin !== this.pin.id);
  }

  /** For when its files may have changed. */
  forget(): void {
    this.unfiltered = this.ranUnder = undefined;
  }

  /** Gives whether it has to run. If so, the card of its last run stays, dimmed, until the next replaces it. */
  expire(): boolean {
    const isStale = this.ranUnder !== JSON.stringify(this.conditions);
    this.element.ariaBusy = isStale ? "true" : null;
    return isStale;
  }

  private async answer(conditions: Condition[], signal: AbortSignal): Promise<Answer> {
    const { server } = this.workspace;
    const answer = await server.runPin(this.pin.id, conditions, signal);
    const isAllFigures = answer.lineage?.length && answer.lineage.every((column) => column.is_amount);
    if (!answer.filter) this.unfiltered = answer;
    else if (!isAllFigures) this.unfiltered ??= await server.runPin(this.pin.id, [], signal).catch(() => undefined);
    return answer;
  }

  async run(signal: AbortSignal): Promise<void> {
    const { conditions, pin } = this;
    const failed = (error: unknown): Refusal => ({ sql: pin.sql, error: { code: "", message: messageOf(error) } });
    const outcome = await this.answer(conditions, signal).catch(failed);
    if (signal.aborted) return;
    this.outcome = outcome;
    this.ranUnder = JSON.stringify(conditions);
    this.element.ariaBusy = null;
    this.card = "error" in outcome ? undefined : this.cardOf(outcome);
    const old = this.body.firstElementChild;
    // Before the old card goes, so that the new one can take over its chart's frame.
    this.body.append("error" in outcome ? failedCard(pin.sql, outcome.error.message) : (this.card?.element ?? ""));
    keepingFocus(() => old?.remove(), () => this.element);
    await this.card?.ready;
  }

  private cardOf(answer: Answer): Card {
    const { id, title, chart } = this.pin;
    return liveCard(this.workspace, answer, {
      title,
      pin: id,
      choice: this.card ? this.card.choice : chart,
      onChoice: (choice) => void this.change({ chart: choice }),
      unfiltered: answer.filter ? this.unfiltered?.result : undefined,
      replaces: this.card,
      isEditable: true,
      isEager: true,
    });
  }
}
