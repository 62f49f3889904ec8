// The chip under a chart, which opens it in the artifact panel. The first click stores it.
import type { Card } from "../card/card";
import { filterWords } from "../card/parts";
import { captioned } from "../chart/view";
import { fill, h } from "../ui/dom";
import { icon } from "../ui/icons";
import { attempt, warningsOf } from "../ui/notices";
import { forPerson } from "../ui/wording";
import type { Workspace } from "../workspace";

/** Where a conversation remembers the chip's artifact. */
export interface ChipPlace {
  artifact?: string | null;
  keep(artifact: string): Promise<unknown>;
}

/** The card's chart for use away from the card: its title, filter and warnings are in the picture. */
function codeOf({ answer, view }: Card, title: string): string {
  const remarks = [...warningsOf(answer.notes).map(({ message }) => `Warning: ${forPerson(message)}`), filterWords(answer)];
  return JSON.stringify(captioned(view.value.spec ?? {}, title, remarks.filter(Boolean)));
}

export function artifactChip(workspace: Workspace, card: Card, name: string, place?: ChipPlace): HTMLElement {
  const detail = h("small");
  let id = place?.artifact ?? undefined;
  let storedChoice = card.choice;
  let opening = Promise.resolve();

  /** A chart that was changed since becomes its artifact's next version, and a deleted one is made anew. */
  async function open(): Promise<void> {
    await Promise.all([card.ready, workspace.loadArtifacts()]);
    if (!workspace.artifacts.value.some((artifact) => artifact.id === id)) id = undefined;
    if (id === undefined || storedChoice !== card.choice) {
      const title = card.choice?.title ?? name;
      const made = (id = (await workspace.server.keepArtifact({ id, title, code: codeOf(card, title) })).id);
      storedChoice = card.choice;
      await attempt(() => Promise.all([place?.keep(made), workspace.loadArtifacts()]));
    }
    workspace.panel.set({ id });
  }

  const onclick = () => (opening = opening.then(() => attempt(open)));
  const chip = h("button.artifact-chip", { type: "button", title: "Keep this chart, and save it as a picture", onclick }, icon("chart"), h("span", {}, "Open chart"), detail);
  card.view.watch(({ spec }) => (chip.hidden = !spec));
  workspace.artifacts.watchWhile(chip, (artifacts) => {
    const version = artifacts.find((artifact) => artifact.id === id)?.version;
    fill(detail, version !== undefined && `v${version}`);
  });
  return chip;
}
