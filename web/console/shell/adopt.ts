// What was stored before there were projects names no folder. Any project may take it over.
import { count } from "../card/format";
import { button, type Child, h } from "../ui/dom";
import { icon } from "../ui/icons";
import { attempt } from "../ui/notices";
import type { Workspace } from "../workspace";

const nouns = { pin: "pin", conversation: "conversation", artifact: "chart", console: "filter" };

export function adoptionOffer({ opening, server }: Workspace): Child {
  const held = Object.entries(nouns).flatMap(([kind, noun]) => (opening.adoptable?.[kind] ? count(opening.adoptable[kind], noun) : []));
  if (held.length === 0 || sessionStorage.getItem("adoption") === "declined") return undefined;

  function decline(): void {
    sessionStorage.setItem("adoption", "declined");
    for (const offer of document.querySelectorAll(".offer")) offer.remove();
  }
  const words = `An earlier smew kept ${new Intl.ListFormat("en").format(held)} without saying for which folder. If that was this one, move them here.`;
  const adopt = button("Move them here", () => attempt(() => server.adopt().then(() => location.reload())));
  return h("div.offer", {}, icon("info"), h("span", {}, words), h("div.actions", {}, adopt, button("Not now", decline)));
}
