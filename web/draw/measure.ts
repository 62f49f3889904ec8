// Text widths from the font's own metrics, in place of Vega's guess of 0.8 em a letter.

interface TextItem {
  fontSize?: number;
  fontWeight?: string | number;
  limit?: number;
}

/** In em. Defined in src/draw-worker/script.c. */
declare function textWidth(text: string, bold: boolean): number;

export function measure(item: TextItem, value: unknown): number {
  const bold = item.fontWeight === "bold" || Number(item.fontWeight) >= 600;
  const width = textWidth(String(value ?? "").trim(), bold) * (item.fontSize ?? 11);
  // Vega asks with the same call whether a text needs cutting and how wide it is once cut. A
  // hair over the limit answers both.
  return item.limit && item.limit > 0 ? Math.min(width, item.limit + 0.01) : width;
}
