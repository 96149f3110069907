// Answers wait here, in the browser's storage, until the server says that they are on its disk.
// Each user has their own outbox, and each answer its own entry, so tabs never overwrite each other.

const TIMEOUT_MS = 15000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5000;
const REFUSALS = [400, 404, 409, 413];

export function newKey() {
  // crypto.randomUUID is absent on plain HTTP.
  const hex = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0"));
  return hex.join("").replace(/(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
}

export class Outbox extends EventTarget {
  trouble = null; // "offline" or "signed out"
  #unstored = new Map(); // what the storage would not take
  #sending = false;
  #failures = 0;
  #timer;

  constructor(user) {
    super();
    this.user = user;
    this.prefix = `intercoder-outbox:${user}:`;
    addEventListener("online", () => this.send());
    addEventListener("storage", () => this.#changed());
    addEventListener("beforeunload", (event) => {
      if (this.#unstored.size) event.preventDefault();
    });
  }

  items() {
    const found = new Map();
    try {
      for (const name of Object.keys(localStorage)) {
        const item = name.startsWith(this.prefix) && JSON.parse(localStorage.getItem(name));
        if (item) found.set(item.key, item);
      }
    } catch {
      // Storage is switched off; everything is in #unstored.
    }
    return [...new Map([...found, ...this.#unstored]).values()].sort((a, b) => a.at - b.at);
  }

  put(item) {
    try {
      localStorage.setItem(this.prefix + item.key, JSON.stringify(item));
      this.#unstored.delete(item.key);
    } catch {
      this.#unstored.set(item.key, item);
    }
    this.#changed();
  }

  remove(item) {
    this.#unstored.delete(item.key);
    try {
      localStorage.removeItem(this.prefix + item.key);
    } catch {
      // It was never there.
    }
    this.#changed();
  }

  // Resolves to {status, body}; to null, with `trouble` set, if it is worth trying again later.
  async post(url, body = {}) {
    let reply = null;
    this.trouble = await (async () => {
      try {
        const response = await fetch(url, {
          method: "POST",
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
        const isOurs = status === 200 ? "assignments" in content : REFUSALS.includes(status) && content.detail;
        if (!isOurs) return "offline";
        reply = { status, body: content };
        return null;
      } catch {
        return "offline";
      }
    })();
    this.#changed();
    return reply;
  }

  async send() {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#timer);
    for (let waiting; (waiting = this.items().filter(({ refused }) => !refused)).length; ) {
      const item = waiting[this.#failures % waiting.length]; // so that no one answer holds up the rest
      const { key, answers, revises, seconds } = item;
      const reply = await this.post(`/api/assignments/${item.unit.id}/submit/`, { key, answers, revises, seconds });
      if (!reply) {
        const pause = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
        this.#timer = setTimeout(() => this.send(), pause);
        break;
      }
      this.#failures = 0;
      if (reply.status === 200) {
        this.remove(item);
        this.dispatchEvent(new CustomEvent("saved", { detail: { item, queue: reply.body } }));
      } else {
        this.put({ ...item, refused: reply.body.detail });
      }
    }
    this.#sending = false;
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
