// A page's side of the chart frame.
import type { DrawRequest, FrameMessage, PickRequest, Verdict } from "./protocol";
import type { ThemeName } from "./tokens";

export interface MountOptions {
  /** The frame's document (smew_chart_frame in C), or where it is served. */
  frame: { html: string } | { url: string };
  /** What a screen reader calls the chart. */
  label?: string;
  /** Hears the outcome of each drawing, and of errors that come after it. */
  onVerdict?: (verdict: Verdict) => void;
  /** Hears a click on a mark that stands for one of the spec's rows, by the row's index. */
  onPick?: (row: number) => void;
  /** Hears, once picking is offered, whether the drawing has such marks. */
  onMarks?: (pickable: boolean) => void;
}

export interface MountedChart {
  element: HTMLIFrameElement;
  /** Draws a spec that holds its rows, in place of the last. */
  draw(spec: object | string): void;
  /** Shows that its marks can be clicked, and fades all but those of the `picked` rows, if any. */
  offer(picked: number[]): void;
  remove(): void;
}

/** The chart fills the width of `parent`, finds its own height, and follows the page's theme. */
export function mountChart(parent: HTMLElement, options: MountOptions): MountedChart {
  const element = document.createElement("iframe");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const themeWatch = new MutationObserver(send);
  const mounted = new AbortController();
  let code: string | undefined;
  let offered: PickRequest | undefined;
  let serial = 0;

  function theme(): ThemeName {
    const chosen = document.documentElement.dataset.theme;
    if (chosen === "light" || chosen === "dark") return chosen;
    return system.matches ? "dark" : "light";
  }

  function send(): void {
    if (code === undefined) return;
    const request: DrawRequest = { smew: "draw", serial: ++serial, code, theme: theme() };
    // A frame without an origin has no name to address it by.
    element.contentWindow?.postMessage(request, "*");
    if (offered) element.contentWindow?.postMessage(offered, "*");
  }

  function receive({ source, data }: MessageEvent<FrameMessage | null>): void {
    if (source !== element.contentWindow) return;
    if (data?.smew === "ready") send();
    if (data?.smew === "size") element.style.height = `${Math.min(data.height, 20_000)}px`;
    if (data?.smew === "pick") options.onPick?.(data.row);
    if (data?.smew === "marks") options.onMarks?.(data.pickable);
    if (data?.smew === "verdict" && data.serial === serial) {
      element.dataset.verdict = data.verdict.ok ? "drawn" : "failed";
      options.onVerdict?.(data.verdict);
    }
  }

  element.sandbox.add("allow-scripts");
  element.title = options.label ?? "Chart";
  Object.assign(element.style, { display: "block", width: "100%", height: "340px", border: "0" });
  if ("html" in options.frame) element.srcdoc = options.frame.html;
  else element.src = options.frame.url;
  addEventListener("message", receive, { signal: mounted.signal });
  system.addEventListener("change", send, { signal: mounted.signal });
  themeWatch.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  parent.append(element);

  return {
    element,
    draw(spec) {
      code = typeof spec === "string" ? spec : JSON.stringify(spec);
      delete element.dataset.verdict;
      send();
    },
    offer(picked) {
      offered = { smew: "offer", picked };
      element.contentWindow?.postMessage(offered, "*");
    },
    remove() {
      mounted.abort();
      themeWatch.disconnect();
      element.remove();
    },
  };
}
