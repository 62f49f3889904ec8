// What can be done to a conversation as a whole.
import { saveReport } from "../report/save";
import type { Heading } from "../server";
import { place } from "../shell/view";
import { confirmed, rename } from "../ui/dialog";
import { type Child, h, iconButton } from "../ui/dom";
import { attempt } from "../ui/notices";
import type { Workspace } from "../workspace";
import type { Thread } from "./thread";

/** The server stops an answer that is still coming. */
export async function removeConversation(workspace: Workspace, { id, title }: Heading): Promise<void> {
  if (!(await confirmed("Delete this conversation?", `“${title}” and its rows will be gone. Pins stay.`, "Delete"))) return;
  workspace.drafts.set(id, "");
  await workspace.server.removeConversation(id);
  if (place().rest === id) location.hash = "#/ask";
  await workspace.loadConversations();
}

export function conversationBar(workspace: Workspace, heading: Heading, thread: Thread): Child {
  const { id, title } = heading;
  const day = new Date(heading.asked_at).toLocaleDateString(undefined, { dateStyle: "long" });
  const keep = (name: string) => workspace.server.renameConversation(id, name).then(() => workspace.loadConversations());
  const description = `The words are from a conversation of ${day}. The charts and tables are worked out each time that this report runs.`;
  return [
    h("p", { title }, title),
    h("small", {}, day),
    iconButton("edit", "Rename", () => rename("Rename this conversation", title, keep)),
    iconButton("report", "Save as a report", () => saveReport(workspace, { title, description, sections: thread.sections() })),
    iconButton("trash", "Delete this conversation", () => attempt(() => removeConversation(workspace, heading))),
  ];
}
