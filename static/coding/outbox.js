// Answers, skips and flags wait here until the server says that they are on its disk.
// Each user has their own outbox, and each item its own entry, so tabs never overwrite each other.

import { Store } from "./storage.js";

const TIMEOUT_MS = 15000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5000;
const REFUSALS = [400, 404, 409, 413];

export function newKey() {
  // crypto.randomUUID is absent on plain HTTP.
  const hex = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0"));
  return hex.join("").replace(/(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
}

export const kindOf = (item) => (item.answers ? "submit" : item.reason ? "skip" : "flag");

export class Outbox extends EventTarget {
  trouble = null; // "offline" or "signed out"
  #store;
  #sending = false;
  #failures = 0;
  #timer;

  constructor(user) {
    super();
    this.user = user;
    this.#store = new Store("localStorage", "outbox", user);
    addEventListener("online", () => this.send());
    addEventListener("storage", ({ key, newValue }) => {
      if (newValue && key.startsWith(this.#store.prefix)) this.#tell("elsewhere", JSON.parse(newValue));
      this.#tell("change");
    });
    addEventListener("beforeunload", (event) => {
      if (this.#store.unstored.size) event.preventDefault();
    });
  }

  items() {
    return this.#store.all().sort((a, b) => a.at - b.at);
  }

  waiting() {
    return this.items().filter(({ refused }) => !refused);
  }

  put(item) {
    this.#store.set(item.key, item);
    this.#tell("change");
  }

  remove(item) {
    this.#store.remove(item.key);
    this.#tell("change");
  }

  // A POST if there is a body. Resolves to {status, body}, or to null with `trouble` set.
  async request(url, body) {
    let reply = null;
    this.trouble = await (async () => {
      try {
        const response = await fetch(url, {
          method: body ? "POST" : "GET",
          headers: {
            "Content-Type": "application/json",
            "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "",
            "X-Intercoder-User": this.user,
          },
          body: JSON.stringify(body),
          signal: AbortSignal.timeout(TIMEOUT_MS),
        });
        const { status } = response;
        if (status === 401 || status === 403) return "signed out";
        const content = await response.json();
        // A proxy or a hotspot's sign-in page can answer in the server's place.
        const isOurs = status === 200 ? content[body ? "assignments" : "units"] : REFUSALS.includes(status) && content.detail;
        if (!isOurs) return "offline";
        reply = { status, body: content };
        return null;
      } catch {
        return "offline";
      }
    })();
    this.#tell("change");
    return reply;
  }

  async send() {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#timer);
    for (let waiting; (waiting = this.waiting()).length; ) {
      const item = waiting[this.#failures % waiting.length]; // so that no one item holds up the rest
      const { unit, round, at, refused, ...body } = item;
      const reply = await this.request(`/api/assignments/${unit.id}/${kindOf(item)}/`, body);
      if (!reply) {
        const pause = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
        this.#timer = setTimeout(() => this.send(), pause);
        break;
      }
      this.#failures = 0;
      if (reply.status === 200) {
        this.remove(item);
        this.#tell("saved", { item, reply: reply.body });
      } else {
        this.put({ ...item, refused: reply.body.detail });
        this.#tell("refused");
      }
    }
    this.#sending = false;
  }

  #tell(what, detail) {
    this.dispatchEvent(new CustomEvent(what, { detail }));
  }
}
