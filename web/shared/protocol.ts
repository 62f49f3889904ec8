// The messages between a page and its chart frame.
import type { ThemeName } from "./tokens";

export type Verdict = { ok: true } | { ok: false; message: string };

export interface DrawRequest {
  smew: "draw";
  serial: number;
  /** A Vega-Lite spec that holds its rows, as JSON. */
  code: string;
  theme: ThemeName;
}

/** Lets the reader pick marks. The rows of `picked`, if any, stand out. */
export interface PickRequest {
  smew: "offer";
  picked: number[];
}

export type FrameMessage =
  | { smew: "ready" }
  | { smew: "verdict"; serial: number; verdict: Verdict }
  | { smew: "size"; height: number }
  | { smew: "marks"; pickable: boolean }
  | { smew: "pick"; row: number };
