import { mountChart, type MountedChart, type MountOptions } from "../../shared/mount";

export interface ChartOptions extends Omit<MountOptions, "onVerdict"> {
  /** It is drawn before it comes into view, as it must be to print. */
  isEager?: boolean;
}

/** Loads its frame when it first comes into view, and lets go of it when it leaves the page. */
export class ChartElement extends HTMLElement {
  private mounted?: MountedChart;
  /** What the mounted frame calls, which stays with the frame. */
  private heard = {};
  private picked?: number[];
  private readonly sight = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.mount());

  /** It takes the place of `earlier`: at its height, and with its frame if that is still on the page. */
  constructor(
    private readonly options: ChartOptions,
    private spec: object | string,
    private earlier?: ChartElement,
  ) {
    super();
    if (earlier?.offsetHeight) this.style.height = `${earlier.offsetHeight}px`;
  }

  /** Only moveBefore() moves a frame without loading it again, and not every browser has it. */
  private takeOver(): void {
    const { earlier } = this;
    const { moveBefore } = this as { moveBefore?: (node: Node, child: null) => void };
    this.earlier = undefined;
    if (!earlier?.mounted || !moveBefore) return;
    moveBefore.call(this, earlier.mounted.element, null);
    [this.mounted, this.heard, earlier.mounted] = [earlier.mounted, earlier.heard, undefined];
  }

  private mount(): void {
    if (this.mounted) return;
    this.takeOver();
    const options = Object.assign(this.heard, this.options, { onVerdict: () => this.style.removeProperty("height") });
    const mounted = (this.mounted ??= mountChart(this, options));
    mounted.draw(this.spec);
    if (this.picked) mounted.offer(this.picked);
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
