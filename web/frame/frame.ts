// The chart frame. It runs in a sandbox with no origin, under the policy in frame.html.
import "./clock";
import type { View } from "vega";
import { type Json, messageOf } from "../shared/chart/json";
import { render } from "../shared/chart/render";
import type { DrawRequest, FrameMessage, PickRequest, Verdict } from "../shared/protocol";
import { installTokens } from "../shared/tokens";
import { markPickable, numberRows, rowOf } from "./picking";
import { tooltip } from "./tooltip";

const stage = document.querySelector("main") as HTMLElement;
let request: DrawRequest | undefined;
let picked: number[] | undefined;
let shown: View | undefined;
let drawnWidth = 0;
let drawing = Promise.resolve();

const tell = (message: FrameMessage) => parent.postMessage(message, "*");
const roomNow = () => Math.max(document.documentElement.clientWidth || 640, 240);

function adapt(spec: Json): Json {
  numberRows(spec);
  return { mark: { tooltip: true } };
}

function attach(view: View, holder: HTMLElement): void {
  view.renderer("svg").initialize(holder).tooltip(tooltip).hover();
  view.addEventListener("click", (_event, item) => {
    const row = rowOf(item);
    if (row !== undefined) tell({ smew: "pick", row });
  });
}

/** A frame that is hidden, or was just moved, has no layout yet. At no height it would never get one. */
function tellSize(): void {
  const height = Math.ceil(stage.getBoundingClientRect().height);
  if (height > 0) tell({ smew: "size", height });
}

function showOffer(): void {
  if (picked) tell({ smew: "marks", pickable: markPickable(stage, picked) });
}

async function draw(): Promise<void> {
  if (!request) return;
  const { serial, code, theme } = request;
  const report = (verdict: Verdict) => tell({ smew: "verdict", serial, verdict });
  const holder = document.createElement("div");
  let verdict: Verdict = { ok: true };
  drawnWidth = roomNow();
  document.documentElement.dataset.theme = theme;
  shown?.finalize();
  try {
    ({ view: shown } = await render(code, {
      theme,
      width: drawnWidth,
      adapt,
      attach: (view) => attach(view, holder),
      onError: (message) => report({ ok: false, message }),
    }));
  } catch (error) {
    verdict = { ok: false, message: messageOf(error) };
    holder.role = "alert";
    holder.textContent = verdict.message;
  }
  stage.replaceChildren(holder);
  tellSize();
  showOffer();
  report(verdict);
}

addEventListener("message", ({ source, data }: MessageEvent<DrawRequest | PickRequest | null>) => {
  if (source !== parent) return;
  if (data?.smew === "draw") {
    request = data;
    drawing = drawing.then(draw);
  } else if (data?.smew === "offer") {
    ({ picked } = data);
    drawing = drawing.then(showOffer);
  }
});

addEventListener("resize", () => {
  drawing = drawing.then(() => (roomNow() === drawnWidth ? undefined : draw()));
});

new ResizeObserver(tellSize).observe(stage);
installTokens();
tell({ smew: "ready" });
