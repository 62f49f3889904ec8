// What the page's views share: the server, the tables, the filter and the lists in the sidebar.
import { messageOf } from "../shared/chart/json";
import { Drafts } from "./drafts";
import { sameSubject } from "./filter/conditions";
import type { ArtifactLink, Catalog, Condition, Heading, Opening, Pin, Server, Tally } from "./server";
import { attempt, toast } from "./ui/notices";
import { Watched } from "./ui/state";

/** What the artifact panel shows: the list when there is no `id`, the latest when there is no `version`. */
export interface Shown {
  id?: string;
  version?: number;
}

/** SQL on its way to the editor. */
export interface Errand {
  sql: string;
  /** The table that it knows as `scope`. */
  scopeTable?: string | null;
  runs?: boolean;
}

export const frame = { url: "/console/frame" };

const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

export class Workspace {
  /** Undefined until the tables have been read. */
  readonly catalog = new Watched<Catalog | undefined>(undefined);
  readonly catalogRead = new Promise<void>((resolve) => this.catalog.watch((catalog) => catalog && resolve()));
  readonly conditions = new Watched<Condition[]>([]);
  readonly tally = new Watched<Tally | undefined>(undefined);
  readonly conversations = new Watched<Heading[]>([]);
  readonly pins = new Watched<Pin[]>([]);
  readonly artifacts = new Watched<ArtifactLink[]>([]);
  readonly panel = new Watched<Shown | undefined>(undefined);
  readonly errand = new Watched<Errand | undefined>(undefined);
  readonly model: Watched<string | null>;
  readonly drafts: Drafts;
  /** The filters before this one, the latest last. */
  readonly earlierFilters: Condition[][] = [];
  private filterKept = Promise.resolve();
  private catalogLoaded = Promise.resolve();
  private catalogAwaited?: Promise<void>;

  constructor(
    readonly server: Server,
    readonly opening: Opening,
  ) {
    this.model = new Watched(opening.model);
    this.drafts = new Drafts(server, opening.drafts ?? []);
  }

  /** Looks at the files again, and tells the views only if something has changed. One look runs at a time. */
  loadCatalog(): Promise<void> {
    return (this.catalogAwaited ??= this.catalogLoaded =
      this.catalogLoaded.then(() => {
        this.catalogAwaited = undefined;
        return this.readCatalog();
      }));
  }

  private async readCatalog(): Promise<void> {
    const known = this.catalog.value;
    const failed = (error: unknown): Catalog => known ?? { sources: [], references: [], skipped: [], notes: [{ code: "failed", message: messageOf(error) }] };
    const catalog = await this.server.catalog().catch(failed);
    if (same(catalog, known)) return;
    const wanted = known ? this.conditions.value : this.opening.conditions;
    const exists = ({ table, clause }: Condition) =>
      catalog.sources.some(({ name, columns }) => name === table && (clause.computed || columns.some((field) => field.name === clause.column)));
    // Set before the catalog is announced, so that no view acts on the tables without their filter.
    this.conditions.value = wanted.filter(exists);
    this.catalog.set(catalog);
    this.conditions.set(this.conditions.value);
    if (this.conditions.value.length < wanted.length) toast("The filter was changed, as its columns are gone.");
  }

  async loadConversations(): Promise<void> {
    this.conversations.set((await this.server.conversations()).sort((one, other) => other.asked_at - one.asked_at));
  }

  async loadPins(): Promise<void> {
    this.pins.set((await this.server.pins()).sort((one, other) => one.place - other.place));
  }

  async loadArtifacts(): Promise<void> {
    this.artifacts.set((await this.server.artifacts()).reverse());
  }

  edit(errand: Errand): void {
    this.errand.set(errand);
    location.hash = "#/sql";
  }

  private applyFilter(conditions: Condition[]): void {
    this.conditions.set(conditions);
    this.filterKept = this.filterKept.then(() => attempt(() => this.server.keepFilter(conditions)));
  }

  setFilter(conditions: Condition[]): void {
    if (same(conditions, this.conditions.value)) return;
    this.earlierFilters.push(this.conditions.value);
    this.applyFilter(conditions);
  }

  undoFilter(): void {
    const earlier = this.earlierFilters.pop();
    if (earlier) this.applyFilter(earlier);
  }

  /** Adds conditions, each in place of any on the same value. */
  narrow(added: Condition[]): void {
    const next = this.conditions.value.map((old) => added.find((condition) => sameSubject(old, condition)) ?? old);
    this.setFilter([...next, ...added.filter((condition) => !next.includes(condition))]);
  }
}
