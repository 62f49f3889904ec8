// The Ask view: one thread over the box that questions are typed in.
import { address, place, type View } from "../shell/view";
import { fill, h, keepingFocus } from "../ui/dom";
import type { Workspace } from "../workspace";
import { composer } from "./composer";
import { follower } from "./follow";
import { conversationBar } from "./manage";
import { Thread, type ThreadHost } from "./thread";
import { welcome } from "./welcome";

export function chatView(workspace: Workspace): View {
  const box = composer(ask, () => thread.stop());
  const greeting = welcome(workspace, ask);
  const bar = h("header.conversation");
  const holder = h("div.thread");
  const page = h("div.page", {}, greeting.element, holder);
  const host: ThreadHost = { changed: update, askAgain: ask, reveal: follower(page, holder) };
  /** Threads that were left while they were being answered. */
  const unfinished = new Set<Thread>();
  let thread = new Thread(workspace, host);
  const element = h("div.view.chat", {}, bar, page, box.element);

  const keepDraft = () => workspace.drafts.set(thread.id ?? "ask", box.field.value);

  function ask(question: string): void {
    keepDraft();
    void thread.ask(question);
    box.field.focus();
  }

  function drawBar(): void {
    const heading = workspace.conversations.value.find(({ id }) => id === thread.id);
    bar.hidden = !heading;
    keepingFocus(() => fill(bar, heading && conversationBar(workspace, heading, thread)), () => box.field);
  }

  function update(): void {
    const isEmpty = !thread.id && !thread.element.hasChildNodes();
    const { view, rest } = place();
    box.setBusy(thread.busy);
    greeting.setVisible(isEmpty && view === "ask");
    box.field.placeholder = isEmpty ? "Ask about your data" : "Ask a follow-up";
    if (thread.id && view === "ask" && !rest) history.replaceState(null, "", address("ask", thread.id));
    for (const other of unfinished) if (!other.busy) unfinished.delete(other);
  }

  function show(id: string): void {
    if (!id || id !== thread.id) {
      const waiting = [...unfinished].find((other) => other.id === id);
      if (thread.busy) unfinished.add(thread);
      thread = waiting ?? new Thread(workspace, host, id || undefined);
      fill(holder, thread.element);
      box.field.value = workspace.drafts.get(id || "ask");
      if (id && !waiting) void thread.restore(id);
    }
    update();
    drawBar();
    host.reveal();
    if (matchMedia("(pointer: fine)").matches) box.field.focus();
  }

  element.onkeydown = ({ key }) => void (key === "Escape" && thread.stop());
  box.field.oninput = keepDraft;
  workspace.conversations.watch(drawBar);
  workspace.model.watch((model) => (box.element.hidden = !model));
  addEventListener("hashchange", () => place().view !== "ask" && greeting.setVisible(false));
  return { title: "Ask", element, show };
}
