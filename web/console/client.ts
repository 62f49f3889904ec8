// The Server over HTTP. src/doors/console/routes.c answers it.
import { createParser } from "eventsource-parser";
import type { AskEvent, Note, Server } from "./server";

/** The server does not know this token, as after a restart. */
export class Locked extends Error {}

interface Options<Event> {
  signal?: AbortSignal;
  listen?: (event: Event) => void;
}

async function readEvents<Reply, Event>(body: ReadableStream<BufferSource>, listen?: (event: Event) => void): Promise<Reply> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  const replies: Reply[] = [];
  const parser = createParser({
    onEvent({ event, data }) {
      if (event === "failure") throw new Error((JSON.parse(data) as Note).message);
      if (event === "reply") replies.push(JSON.parse(data) as Reply);
      else listen?.(JSON.parse(data) as Event);
    },
  });
  const cut = new Error("The connection to smew was lost before the answer ended.");
  const read = () => reader.read().catch(() => Promise.reject(cut));
  for (let piece = await read(); !piece.done; piece = await read()) parser.feed(piece.value);
  if (replies[0] === undefined) throw cut;
  return replies[0];
}

/** A download ends with a NUL and then its reply, or why it stopped short. */
async function readFile(response: Response): Promise<Blob> {
  const whole = await response.blob().catch(() => new Blob());
  const tail = new Uint8Array(await whole.slice(-16384).arrayBuffer());
  const end = tail.lastIndexOf(0);
  if (end < 0) throw new Error("The connection to smew was lost, so nothing was saved.");
  const { message } = JSON.parse(new TextDecoder().decode(tail.subarray(end + 1))) as Partial<Note>;
  if (message) throw new Error(message);
  return whole.slice(0, end - tail.length);
}

export function connect(token: string): Server {
  async function post(name: string, body: object, options: RequestInit = {}): Promise<Response> {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const response = await fetch(`/console/api/${name}`, { ...options, method: "POST", headers, body: JSON.stringify(body) }).catch(() => {
      throw new Error("smew does not answer. Is smew serve still running?");
    });
    if (response.status === 401) throw new Locked("The token is no longer valid. Open the link that smew serve printed.");
    if (!response.ok) throw new Error(((await response.json()) as { error: Note }).error.message);
    return response;
  }

  async function call<Reply, Event = never>(name: string, body: object = {}, { signal, listen }: Options<Event> = {}): Promise<Reply> {
    const response = await post(name, body, { signal });
    if (response.body && response.headers.get("content-type")?.startsWith("text/event-stream")) return readEvents(response.body, listen);
    return (await response.json()) as Reply;
  }

  return {
    open: () => call("open"),
    reload: () => call("reload"),
    adopt: () => call("adopt"),
    // Only a short request may outlive its page.
    keepDraft: (id, text) => post("keep-draft", { id, text }, { keepalive: text.length < 10_000 }).then((response) => response.json()),
    keepFilter: (conditions) => call("keep-filter", { conditions }),
    tally: (conditions, signal) => call("tally", { conditions }, { signal }),

    catalog: () => call("catalog"),
    readingNotes: (source) => call("data_schema", { source }),
    profile: (source) => call("data_profile", { source }),
    peek: (source, offset) => call("data_peek", { source, offset }),
    search: (text, signal) => call("data_search", { text }, { signal }),
    connect: (path) => call("data_connect", { path }),
    disconnect: (source) => call("data_disconnect", { source }),
    correct: (table, keys) => call("correct", { table, keys }),

    run: (sql, filter, signal) => call("run", { sql, ...filter }, { signal }),
    rows: (query, slice, signal) => call("rows", { ...query, ...slice }, { signal }),
    download: async (query, order) => readFile(await post("download", { ...query, order })),
    lineage: (query) => call("lineage", query),
    standalone: (query) => call("standalone", query),
    history: () => call("history"),
    clearHistory: () => call("clear-history"),
    report: (markdown, format, filename) => call("data_report", { markdown, format, filename }),

    ask: (question, listen: (event: AskEvent) => void, signal) => call("ask", question, { listen, signal }),
    starters: (conditions, listen, signal) => call("starters", { conditions }, { listen: ({ text }: { text: string }) => listen(text), signal }),
    conversations: (text) => call("conversations", { text }),
    conversation: (id) => call("conversation", { id }),
    renameConversation: (id, title) => call("rename-conversation", { id, title }),
    removeConversation: (id) => call("remove-conversation", { id }),
    keepChip: (conversation, id, chip) => call("keep-chip", { conversation, id, ...chip }),

    pins: () => call("pins"),
    keepPin: (pin) => call("keep-pin", pin),
    removePin: (id) => call("remove-pin", { id }),
    runPin: (id, conditions, signal) => call("run-pin", { id, conditions }, { signal }),
    boardPieces: () => call("board-page"),

    artifacts: () => call("artifacts"),
    artifact: (id, version) => call("artifact", { id, version }),
    keepArtifact: (artifact) => call("show_artifact", { kind: "vega-lite", ...artifact }),
    removeArtifact: (id) => call("remove-artifact", { id }),
    exportArtifact: async (id, version, format) =>
      (await call<Record<typeof format, string>>("export-artifact", { id, version, format }))[format],
  };
}
