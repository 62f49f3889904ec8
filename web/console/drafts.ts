// Text that was typed and not yet sent. The server keeps it, so it outlasts the tab and a restart.
import type { Server } from "./server";

const pause = 300;

export class Drafts {
  private readonly texts: Map<string, string>;
  private readonly unsent = new Set<string>();
  private sending: Promise<unknown> = Promise.resolve();
  private timer?: number;

  constructor(
    private readonly server: Server,
    kept: { id: string; text: string }[],
  ) {
    this.texts = new Map(kept.map(({ id, text }) => [id, text]));
    addEventListener("pagehide", () => void this.send());
  }

  get(id: string): string {
    return this.texts.get(id) ?? "";
  }

  set(id: string, text: string): void {
    if (text === this.get(id)) return;
    this.texts.set(id, text);
    this.unsent.add(id);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => (this.sending = this.sending.then(() => this.send())), pause);
  }

  /** One that the server could not take goes with the next. */
  private send(): Promise<unknown> {
    const ids = [...this.unsent];
    this.unsent.clear();
    return Promise.all(ids.map((id) => this.server.keepDraft(id, this.get(id)).catch(() => this.unsent.add(id))));
  }
}
