// A saved board: one HTML file with the rows that were on show, which saved.ts draws.
import type { View } from "../chart/view";
import type { Answer, BoardPieces, Refusal } from "../server";

export interface SavedBoard {
  saved: string;
  filter: string[];
  cards: { title: string; outcome: Answer | Refusal; view?: View; showsChart?: boolean }[];
}

export function boardFile({ page, frame, ...pieces }: BoardPieces, board: SavedBoard): string {
  // With no "<" left, nothing in it can end its script element.
  const slots: Record<string, string> = { ...pieces, board: JSON.stringify({ ...board, frame }).replaceAll("<", "\\u003c") };
  // In one pass, so that no piece is searched for slots.
  return page.replace(/{{(\w+)}}/g, (slot, name: string) => slots[name] ?? slot);
}
