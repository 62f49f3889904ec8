// One conversation: its kept turns, and the one that is being answered.
import { messageOf } from "../../shared/chart/json";
import type { Section } from "../report/save";
import type { AskEvent, Chip, Ending, Part, Turn } from "../server";
import { mentions } from "../sql/language";
import { fill, h, skeleton } from "../ui/dom";
import { attempt, failure } from "../ui/notices";
import { Latest } from "../ui/state";
import type { Workspace } from "../workspace";
import { stopped, TurnView } from "./turn";

export interface ThreadHost {
  /** The thread has got its id, or become busy or idle. */
  changed(): void;
  askAgain(question: string): void;
  /** Goes to the thread's end, and follows it. */
  reveal(): void;
}

/** The first release kept the table that `scope` was of with the turn, and not with each answer. */
function withScope(part: Part, { scope_table: table }: Turn): Part {
  return "result" in part && !part.lineage && table && mentions(part.sql, "scope") ? { ...part, scope: { table } } : part;
}

export class Thread {
  readonly element = h("div");
  busy = false;
  private turns: TurnView[] = [];
  private chips = new Map<string, Chip>();
  private chipsKept: Promise<unknown> = Promise.resolve();
  private readonly asking = new Latest();
  private readonly noted = new Set<string>();

  /** A thread with no `id` gets one at its first question. */
  constructor(
    private readonly workspace: Workspace,
    private readonly host: ThreadHost,
    public id?: string,
  ) {}

  private newTurn(question: string, turnId: () => string, isKept: boolean): TurnView {
    return new TurnView(this.workspace, question, isKept, (n) => {
      const id = `${turnId()}/${n}`;
      const keep = (chip: Chip) => (this.chipsKept = this.chipsKept.then(() => attempt(() => this.workspace.server.keepChip(this.id ?? "", id, chip))));
      return { ...this.chips.get(id), keep };
    });
  }

  /** A note on the tables, such as a file that cannot be read, comes with every turn and is shown once. */
  private endTurn(view: TurnView, { notes = [], error }: Ending): void {
    const news = notes.filter(({ code, message }) => code === "not_kept" || code === "figure_unverified" || !this.noted.has(message));
    for (const { message } of news) this.noted.add(message);
    view.end({ notes: news, error }, () => this.host.askAgain(view.question));
  }

  /** Draws the rows that were kept, and runs nothing. */
  async restore(id: string): Promise<void> {
    const waiting = this.element.appendChild(skeleton("block"));
    try {
      const { turns, chips } = await this.workspace.server.conversation(id);
      this.chips = new Map(chips.map((chip) => [chip.id, chip]));
      const views = turns.map((turn) => {
        const view = this.newTurn(turn.question, () => turn.id, true);
        for (const part of turn.parts) view.take(withScope(part, turn));
        this.endTurn(view, turn);
        return view;
      });
      this.turns = [...views, ...this.turns];
      waiting.replaceWith(...views.map(({ element }) => element));
    } catch (error) {
      fill(this.element, failure(error));
    }
  }

  sections(): Section[] {
    return this.turns.flatMap((turn) => turn.sections());
  }

  stop(): void {
    this.asking.stop();
  }

  private setBusy(busy: boolean): void {
    this.busy = busy;
    this.host.changed();
  }

  async ask(question: string): Promise<void> {
    if (this.busy) return;
    const { workspace } = this;
    const signal = this.asking.start();
    let turnId = "";
    const view = this.newTurn(question, () => turnId, false);
    this.turns.push(view);
    this.element.append(view.element);
    this.setBusy(true);
    this.host.reveal();
    // The kept filter is known only once the tables are.
    await workspace.catalogRead;

    const listen = (event: AskEvent) => {
      view.take(event);
      if (event.type !== "started") return;
      [this.id, turnId] = [event.conversation, event.turn];
      this.host.changed();
      void attempt(() => workspace.loadConversations());
    };
    const failed = (error: unknown): Ending => ({ error: { code: signal.aborted ? stopped : "", message: messageOf(error) } });
    this.endTurn(view, await workspace.server.ask({ question, id: this.id, conditions: workspace.conditions.value }, listen, signal).catch(failed));
    this.setBusy(false);
    void workspace.loadCatalog();
  }
}
