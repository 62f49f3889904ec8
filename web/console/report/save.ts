// Saves cards and the words around them as a report: its Markdown, or what that renders to.
import { freeName } from "../../shared/chart/table";
import type { Card } from "../card/card";
import { queryOf } from "../card/live";
import { filterWords } from "../card/parts";
import { specOf } from "../chart/choice";
import { openDialog } from "../ui/dialog";
import { button, download, fill, form, h, stemOf } from "../ui/dom";
import { copyButton, failure, warningList } from "../ui/notices";
import type { Workspace } from "../workspace";
import { block, frontMatter, literal, prose } from "./markdown";

export type Section = { heading: string } | { words: string } | { title?: string; card: Card };

export interface Report {
  title: string;
  description: string;
  sections: Section[];
}

async function cardBlock({ server }: Workspace, card: Card, title: string | undefined, taken: Set<string>): Promise<string> {
  const { answer, choice, showsChart } = card;
  const query = queryOf(answer);
  if (!query) return "*A result is left out here, as the filter that it ran under was not kept.*";
  const { sql } = query.scope ? await server.standalone(query) : query;
  const stem = (title ?? "").toLowerCase().replace(/[^a-z0-9]+/g, "_").replace(/^[\d_]+/, "").slice(0, 24).replace(/_$/, "");
  const isChart = showsChart || card.view.value.kind === "figure";
  const spec = showsChart && choice ? specOf(choice, answer.result) : undefined;
  const unapplied = answer.notes.filter(({ code }) => code === "filter_not_applied").map(({ message }) => message);
  const remarks = [filterWords(answer), ...unapplied].filter(Boolean).map((remark) => `*${literal(remark)}*`);
  return [block({ name: freeName(stem || "result", taken), sql, title: choice?.title ?? title, isChart, spec }), ...remarks].join("\n\n");
}

async function markdownOf(workspace: Workspace, { title, description, sections }: Report): Promise<string> {
  // A block hides any table of its name.
  const taken = new Set(["data", "scope", ...(workspace.catalog.value?.sources ?? []).map(({ name }) => name.toLowerCase())]);
  const parts = [frontMatter(title, description)];
  for (const section of sections)
    if ("heading" in section) parts.push(`## ${literal(section.heading.replace(/\s+/g, " "))}`);
    else parts.push("words" in section ? prose(section.words) : await cardBlock(workspace, section.card, section.title, taken));
  return `${parts.join("\n\n")}\n`;
}

export function saveReport(workspace: Workspace, report: Report): void {
  const title = h("input", { value: report.title, required: true, maxLength: 200 });
  const outcome = h("div.stack");

  async function save(format: "md" | "html" | "xlsx"): Promise<void> {
    fill(outcome, h("p.status", { role: "status" }, "Writing…"));
    try {
      const markdown = await markdownOf(workspace, { ...report, title: title.value });
      if (format === "md") {
        download(title.value, "md", "text/markdown", markdown);
        return dialog.close();
      }
      const { path, notes } = await workspace.server.report(markdown, format, `${stemOf(title.value)}.${format}`);
      fill(outcome, h("p.help", { role: "status" }, h("span", {}, "Saved as ", h("code", {}, path)), copyButton("path", () => path)), warningList(notes));
    } catch (error) {
      fill(outcome, failure(error));
    }
  }

  const about = h("p.hint", {}, "The report file is Markdown with the queries in it. Edit it, and run it again with ", h("code", {}, "smew report"), ". A page or a workbook is that report, run now.");
  const buttons = h("div.buttons", {}, button("Make a page", () => save("html")), button("Make a workbook", () => save("xlsx")), h("button.button.primary", {}, "Save the file"));
  const dialog = openDialog("Save as a report", form("stack", () => save("md"), h("label", {}, "Title", title), about, outcome, buttons));
}
