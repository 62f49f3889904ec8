import { mountChart, type MountedChart, type MountOptions } from "../../shared/mount";

export interface ChartOptions extends Omit<MountOptions, "onVerdict"> {
  /** It is drawn before it comes into view, as it must be to print. */
  isEager?: boolean;
}

/** Loads its frame when it first comes into view, and lets go of it when it leaves the page. */
export class ChartElement extends HTMLElement {
  private mounted?: MountedChart;
  private picked?: number[];
  private readonly sight = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.mount());

  /** It keeps `height` until it is drawn. */
  constructor(
    private readonly options: ChartOptions,
    private spec: object | string,
    height?: number,
  ) {
    super();
    if (height) this.style.height = `${height}px`;
  }

  private mount(): void {
    if (this.mounted) return;
    this.mounted = mountChart(this, { ...this.options, onVerdict: () => this.style.removeProperty("height") });
    this.mounted.draw(this.spec);
    if (this.picked) this.mounted.offer(this.picked);
  }

  draw(spec: object | string): void {
    this.spec = spec;
    this.mounted?.draw(spec);
  }

  offer(picked: number[]): void {
    this.picked = picked;
    this.mounted?.offer(picked);
  }

  connectedCallback(): void {
    if (this.options.isEager && this.checkVisibility()) this.mount();
    this.sight.observe(this);
  }

  disconnectedCallback(): void {
    this.sight.disconnect();
    this.mounted?.remove();
    this.mounted = undefined;
  }
}

customElements.define("smew-chart", ChartElement);
