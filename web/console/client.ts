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

export function connect(token: string): Server {
  async function call<Reply, Event = never>(name: string, body: object = {}, { signal, listen }: Options<Event> = {}): Promise<Reply> {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const response = await fetch(`/console/api/${name}`, { method: "POST", headers, body: JSON.stringify(body), signal }).catch(() => {
      throw new Error("smew does not answer. Is smew serve still running?");
    });
    if (response.status === 401) throw new Locked("The token is no longer valid. Open the link that smew serve printed.");
    if (response.body && response.headers.get("content-type")?.startsWith("text/event-stream")) return readEvents(response.body, listen);
    if (response.ok) return (await response.json()) as Reply;
    throw new Error(((await response.json()) as { error: Note }).error.message);
  }

  return {
    open: () => call("open"),
    keepFilter: (conditions) => call("keep-filter", { conditions }),

    sources: () => call("data_sources"),
    schema: (source) => call("data_schema", { source }),
    profile: (source) => call("data_profile", { source }),
    connect: (path) => call("data_connect", { path }),
    disconnect: (source) => call("data_disconnect", { source }),
    run: (sql, scope, signal) => call("run", { sql, scope }, { signal }),

    ask: (question, listen: (event: AskEvent) => void, signal) => call("ask", question, { listen, signal }),
    starters: (scope, listen, signal) => call("starters", { scope }, { listen: ({ text }: { text: string }) => listen(text), signal }),
    conversations: () => call("conversations"),
    conversation: (id) => call("conversation", { id }),
    removeConversation: (id) => call("remove-conversation", { id }),
    keepChip: (conversation, id, artifact) => call("keep-chip", { conversation, id, artifact }),

    pins: () => call("pins"),
    keepPin: (pin) => call("keep-pin", pin),
    removePin: (id) => call("remove-pin", { id }),
    runPin: (id, scopes, signal) => call("run-pin", { id, scopes }, { signal }),
    boardPieces: () => call("board-page"),

    artifacts: () => call("artifacts"),
    artifact: (id, version) => call("artifact", { id, version }),
    keepArtifact: (artifact) => call("show_artifact", { kind: "vega-lite", ...artifact }),
    exportArtifact: async (id, version, format) =>
      (await call<Record<typeof format, string>>("export-artifact", { id, version, format }))[format],
  };
}
