// The chat panel. It shows each step of the round trip, and where it ran.
import type { Chat, ChatEvent, Status } from 'smew-client-sql';
import { count, element, find, grid } from './draw.js';

const NO_TOKEN =
  'This page needs the token of smew serve. Add #token=… to its address, as in the link that smew printed.';

function step(place: 'page' | 'server', title: string, sql: string, rows: object[]): HTMLElement {
  return element('figure', place, element('figcaption', '', title), element('pre', '', sql), grid(rows));
}

function notice({ eventType, message, details = [] }: Status): HTMLElement {
  const statements = details.flatMap((detail) => (detail as { sql?: string }).sql ?? []);
  return element('div', eventType.toLowerCase(), message, ...statements.map((sql) => element('pre', '', sql)));
}

/** One question, and all that follows it. */
class Turn {
  readonly view: HTMLElement;
  readonly #progress = element('p', 'progress', 'Working…');
  readonly #ranHere: string[] = [];
  readonly #onSent: (rows: number) => void;

  constructor(question: string, onSent: (rows: number) => void) {
    this.view = element('article', '', element('h3', '', question), this.#progress);
    this.#onSent = onSent;
  }

  show(event: ChatEvent): void {
    if (event.type === 'text') {
      const last = this.#progress.previousElementSibling;
      if (last?.matches('.words')) last.append(event.text);
      else this.#progress.before(element('p', 'words', event.text.trimStart()));
    } else if (event.type === 'status') {
      if (event.status.eventType === 'INFO') this.#progress.textContent = `${event.status.message}…`;
      else this.#progress.before(notice(event.status));
    } else if (event.type === 'query' && 'items' in event.result) {
      // The agent reports this query's notes, or its failure, as a status.
      const rows: object[] = JSON.parse(event.result.items[0].content);
      this.#progress.before(step('page', `Ran in this page · ${count(rows.length)} sent`, event.query.sql, rows));
      this.#ranHere.push(event.query.sql);
      this.#onSent(rows.length);
    } else if (event.type === 'artifact' && event.artifact.type === 'table') {
      const { description: sql, content } = event.artifact;
      // The agent sends the page's own results back too.
      if (this.#ranHere[0] === sql) this.#ranHere.shift();
      else this.#progress.before(step('server', `Ran in smew, with the local files · ${count(content.length)}`, sql, content));
    }
  }

  end(last?: Status): void {
    this.#progress.replaceWith(...(last ? [notice(last)] : []));
  }
}

/** `onSent` hears how many rows each result takes out of the page. */
export function startChat(chat: Chat, onSent: (rows: number) => void): void {
  const log = find('#log');
  const input = find<HTMLInputElement>('form input');
  const button = find('form button');
  let asking: AbortController | undefined;

  async function ask(question: string): Promise<void> {
    const { signal } = (asking = new AbortController());
    const turn = new Turn(question, onSent);
    const follow = (): void => log.scrollTo(0, log.scrollHeight);
    find('#starters').hidden = true;
    log.append(turn.view);
    button.textContent = 'Stop';
    follow();
    try {
      for await (const event of chat.ask(question, { signal })) {
        turn.show(event);
        follow();
      }
      turn.end();
    } catch (error) {
      const { message } = error as Error;
      if (signal.aborted) turn.end({ eventType: 'INFO', message: 'Stopped.' });
      else turn.end({ eventType: 'ERROR', message: message.includes('answered 401') ? NO_TOKEN : message });
    }
    asking = undefined;
    button.textContent = 'Ask';
    follow();
  }

  for (const starter of document.querySelectorAll('#starters button')) {
    starter.addEventListener('click', () => void ask(starter.textContent));
  }
  // Typing the next question must not stop this one.
  input.addEventListener('keydown', (event) => asking && event.key === 'Enter' && event.preventDefault());
  find('form').addEventListener('submit', (event) => {
    event.preventDefault();
    if (asking) return asking.abort();
    const question = input.value.trim();
    input.value = '';
    if (question) void ask(question);
  });
}
