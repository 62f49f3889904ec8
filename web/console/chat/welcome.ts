// What an empty conversation shows: questions to start from, or what is missing before one can be asked.
import { count } from "../card/format";
import { adoptionOffer } from "../shell/adopt";
import { connectButton } from "../sources/connect";
import { emptyState, fill, h, skeleton } from "../ui/dom";
import { Latest } from "../ui/state";
import type { Workspace } from "../workspace";
import { modelSetup } from "./setup";

const slots = 4;

/** Starters are asked for only while it is `visible`, as that sends the schema to the model. */
export function welcome(workspace: Workspace, ask: (question: string) => void): { element: HTMLElement; setVisible(visible: boolean): void } {
  const element = h("div.welcome");
  const starters = h("div.starters", { role: "group", ariaLabel: "Questions to start from" });
  const latest = new Latest();
  let visible = false;

  function suggest(): void {
    const waiting = Array.from({ length: slots }, () => skeleton("starter"));
    const add = (text: string) => waiting.shift()?.replaceWith(h("button", { type: "button", title: text, onclick: () => ask(text) }, h("span", {}, text)));
    // Whatever went wrong will be said when a question is asked.
    const finish = () => waiting.forEach((slot) => slot.classList.add("unused"));
    fill(starters, waiting);
    if (workspace.catalog.value) void latest.run((signal) => workspace.server.starters(workspace.conditions.value, add, signal), finish, finish);
  }

  function draw(): void {
    latest.stop();
    if (!visible) return;
    const sources = workspace.catalog.value?.sources;
    const model = workspace.model.value;
    if (!model) {
      const rest = h("p", {}, "Sources, ", h("a", { href: "#/sql" }, "SQL"), ", charts and the board all work without one.");
      fill(element, emptyState("ask", "Asking in words needs a model", rest), modelSetup(workspace, latest.start()));
    } else if (sources?.length === 0) {
      fill(element, emptyState("folder", "There is nothing to ask about yet", connectButton(workspace)));
    } else {
      const about = sources ? `${model} writes the SQL, and smew runs it on your ${count(sources.length, "table")}.` : "Reading your tables…";
      fill(element, adoptionOffer(workspace), emptyState("bird", "What would you like to know?", h("p", {}, about)), starters);
      suggest();
    }
  }

  // The conditions are announced again whenever the tables change.
  workspace.conditions.watch(() => workspace.model.value && draw());
  workspace.model.watch(draw);
  return {
    element,
    setVisible(now) {
      element.hidden = !now;
      if (now === visible) return;
      visible = now;
      draw();
    },
  };
}
