/**
 * The place in `sql` that an error's message points at with "LINE n: …" and a ^ below.
 * The line is counted within its statement, which starts at `from` or later, and may be cut at either end.
 */
export function placeOfMistake(message: string, sql: string, from: number): number | undefined {
  const [, label = "", line = "", shown = "", indent = ""] = /\n(LINE (\d+): (?:…|\.\.\.)?)(.*?)(?:…|\.\.\.)?\n( *)\^/.exec(message) ?? [];
  if (!label) return undefined;
  const text = sql.replaceAll("\t", " ");
  const start = from + Math.max(0, text.slice(from).search(/[^\s;]/));
  const lineStart = text.slice(start).split("\n", Number(line) - 1).reduce((at, passed) => at + passed.length + 1, start);
  const found = text.indexOf(shown.trimEnd(), lineStart);
  return found < 0 ? undefined : found + [...shown].slice(0, Math.max(0, indent.length - label.length)).join("").length;
}
