// The artifact panel: every stored chart, or one of them with its versions.
import { ChartElement } from "../chart/element";
import type { Artifact, ArtifactLink } from "../server";
import { confirmed } from "../ui/dialog";
import { button, type Child, download, emptyState, fill, folded, h, iconButton, skeleton } from "../ui/dom";
import { icon } from "../ui/icons";
import { attempt, failure, warningList } from "../ui/notices";
import { Latest } from "../ui/state";
import { frame, type Shown, type Workspace } from "../workspace";
import { changeForm } from "./change";

const nameOf = ({ title }: { title: string }) => title || "Untitled chart";

function deleteButton(workspace: Workspace, artifact: ArtifactLink): HTMLElement {
  async function remove(): Promise<void> {
    if (!(await confirmed("Delete this chart?", `“${nameOf(artifact)}” will be gone, with all its versions.`, "Delete"))) return;
    await workspace.server.removeArtifact(artifact.id);
    workspace.panel.set({});
  }
  return iconButton("trash", `Delete: ${nameOf(artifact)}`, () => attempt(remove));
}

function list(workspace: Workspace): Child {
  const entries = workspace.artifacts.value.map((artifact) => {
    const onclick = () => workspace.panel.set({ id: artifact.id });
    const entry = h("button.entry", { type: "button", onclick }, icon("chart"), h("span", {}, nameOf(artifact)), h("small", {}, `v${artifact.version}`));
    return h("li", {}, entry, deleteButton(workspace, artifact));
  });
  const help = h("p", {}, "Choose “Open chart” under an answer. Charts that an agent makes over MCP are kept here too.");
  return entries.length > 0 ? h("ul.entries", {}, entries) : emptyState("chart", "No artifacts yet", help);
}

function detail(workspace: Workspace, artifact: Artifact): Child {
  const { id, version, latest, code } = artifact;
  const title = nameOf(artifact);
  const options = Array.from({ length: latest }, (_, i) => h("option", { value: `${latest - i}` }, `v${latest - i}${i ? "" : " (latest)"}`));
  const versions = h("select", { ariaLabel: "Version" }, options);
  versions.value = String(version);
  versions.onchange = () => workspace.panel.set({ id, version: Number(versions.value) });

  const saver = (format: "svg" | "html" | "json", extension: string, type: string) =>
    button(format.toUpperCase(), () => attempt(async () => download(title, extension, type, await workspace.server.exportArtifact(id, version, format))), "download");
  const saves = [saver("svg", "svg", "image/svg+xml"), saver("html", "html", "text/html"), saver("json", "vl.json", "application/json")];
  async function save(title: string, code: string): Promise<void> {
    await workspace.server.keepArtifact({ id, title, code });
    await workspace.loadArtifacts();
    workspace.panel.set({ id });
  }
  const chart = new ChartElement({ frame, label: title }, code);
  const change = folded("change", "Change this chart", changeForm(artifact, (changed) => chart.draw(changed), save));
  const warnings = warningList(artifact.warnings?.map((message) => ({ code: "", message })));
  return [h("div.row", {}, versions, h("div.actions", {}, saves, deleteButton(workspace, artifact))), warnings, chart, change];
}

export function artifactPanel(workspace: Workspace): HTMLElement {
  const close = () => workspace.panel.set(undefined);
  const back = iconButton("left", "All artifacts", () => workspace.panel.set({}));
  const heading = h("h2");
  const body = h("div.panel-body");
  const top = h("header", {}, back, heading, iconButton("close", "Close the panel", close));
  const panel = h("aside.panel", { ariaLabel: "Artifacts", tabIndex: -1, hidden: true }, top, body);
  const latest = new Latest();
  let opener: Element | null = null;

  async function load({ id, version }: Shown): Promise<[string, Child]> {
    if (id === undefined) return workspace.loadArtifacts().then(() => ["Artifacts", list(workspace)]);
    const artifact = await workspace.server.artifact(id, version);
    return [nameOf(artifact), detail(workspace, artifact)];
  }

  function show([title, content]: [string, Child]): void {
    const wasChoosing = document.activeElement === body.querySelector("select");
    const hadFocus = panel.contains(document.activeElement);
    const wasChanging = body.querySelector("details")?.open;
    heading.textContent = heading.title = title;
    fill(body, content);
    body.querySelector("details")?.toggleAttribute("open", wasChanging === true);
    if (hadFocus) (wasChoosing ? body.querySelector("select") : panel)?.focus();
  }

  panel.onkeydown = ({ key }) => void (key === "Escape" && close());
  workspace.panel.watch((shown) => {
    if (!shown) {
      latest.stop();
      panel.hidden = true;
      fill(body, skeleton("block"));
      if (opener instanceof HTMLElement) opener.focus();
      return;
    }
    if (!panel.contains(document.activeElement)) opener = document.activeElement;
    panel.hidden = false;
    if (!body.contains(document.activeElement)) panel.focus();
    back.hidden = shown.id === undefined;
    void latest.run(() => load(shown), show, (error) => show(["Artifacts", failure(error)]));
  });
  return panel;
}
