// How to set a model, and a watch for when one has been.
import { messageOf } from "../../shared/chart/json";
import { type Child, fill, h, toggle } from "../ui/dom";
import { copyButton, failure } from "../ui/notices";
import type { Workspace } from "../workspace";

const lookEvery = 1500;

const keyed = (variable: string): Child => ["The key goes in ", h("code", {}, variable), ". If smew serve was started without it, start it again."];

const setups: Record<string, { settings: string; rest: Child }> = {
  Ollama: { settings: "model_provider = openai\nmodel_url = http://localhost:11434/v1", rest: "It runs on this machine, and needs no key." },
  OpenAI: { settings: "model_provider = openai", rest: keyed("OPENAI_API_KEY") },
  Anthropic: { settings: "model_provider = anthropic", rest: keyed("ANTHROPIC_API_KEY") },
};

/** Looks for a model until `signal` aborts. A settings file that has changed is read again. */
function watchForModel(workspace: Workspace, signal: AbortSignal, say: (problem: string | null) => void): void {
  const { server } = workspace;
  let seen = "";

  async function look(): Promise<void> {
    let opening = await server.open();
    if (!opening.model && opening.config_stamp !== seen) {
      seen = opening.config_stamp;
      await server.reload();
      opening = await server.open();
      say(opening.model_help);
    }
    if (opening.model) workspace.model.set(opening.model);
  }

  const again = () => setTimeout(() => signal.aborted || look().catch((error) => say(messageOf(error))).then(again), lookEvery);
  again();
}

export function modelSetup(workspace: Workspace, signal: AbortSignal): HTMLElement {
  const name = h("input", { placeholder: "As its provider spells it", spellcheck: false });
  const settings = h("pre.code");
  const rest = h("p.hint");
  const problem = h("div");
  let chosen = setups.Ollama;

  function draw(): void {
    settings.textContent = `${chosen?.settings}\nmodel = ${name.value.trim() || "NAME"}\n`;
    fill(rest, chosen?.rest, " The model must be able to call tools.");
  }

  const choices = Object.entries(setups).map(([label, setup]): [string, () => void] => [label, () => ((chosen = setup), draw())]);
  const say = (message: string | null) => fill(problem, message && failure(message));
  name.oninput = draw;
  draw();
  say(workspace.opening.model_help);
  watchForModel(workspace, signal, say);
  return h(
    "div.stack.setup",
    {},
    toggle("Provider", Object.fromEntries(choices)),
    h("label", {}, "The model’s name", name),
    h("p", {}, "Put these lines in ", h("code", {}, workspace.opening.config_file), ". This page notices when you save it."),
    h("div.help", {}, settings, copyButton("settings", () => settings.textContent ?? "")),
    rest,
    problem,
  );
}
