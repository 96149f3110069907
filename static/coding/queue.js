// One round's units, kept in step with the server, the outbox and other tabs.

import { newKey } from "./outbox.js";
import { outbox } from "./status.js";
import { Store } from "./storage.js";
import { lastActivity } from "./stopwatch.js";
import { Units } from "./units.js";

const ASK_AGAIN_MS = 3000; // after a failed request
const LOOK_FOR_WORK_MS = 15000; // while there is nothing to code
const RENEW_LEASE_MS = 300000; // while someone is reading

export class Queue {
  units = new Units();
  drafts = new Store("sessionStorage", "draft", outbox.user); // by unit id
  reply = null; // the server's last
  surplus = new Set();
  #heardAt = 0;

  constructor({ round, nextUrl, historyUrl }, history, onChange) {
    Object.assign(this, { round, nextUrl, historyUrl, onChange });
    this.units.remember(history);
    this.earliestId = history[0]?.id;
    for (const item of outbox.items()) this.#record(item);
    outbox.addEventListener("refused", onChange);
    outbox.addEventListener("elsewhere", ({ detail }) => {
      if (detail.answers) this.drafts.remove(detail.unit.id);
      this.#record(detail);
      onChange();
    });
    outbox.addEventListener("saved", ({ detail: { item, reply } }) => {
      if (item.round !== round) return;
      if (reply.counted === false) this.surplus.add(item.unit.id);
      const unit = this.units.find(item.unit.id);
      if (unit) unit.feedback ??= reply.feedback;
      this.#receive(reply);
    });
    this.#askForWork();
    setInterval(() => this.#keepInTouch(), ASK_AGAIN_MS);
  }

  // With the answers that the server had not seen when it last replied.
  get done() {
    return this.reply.progress.done + this.reply.assignments.filter(({ id }) => this.units.find(id)?.answers).length;
  }

  send({ id, text, before, after, metadata }, content) {
    const item = { key: newKey(), ...content, unit: { id, text, before, after, metadata }, round: this.round, at: Date.now() };
    outbox.put(item);
    this.#record(item);
    outbox.send();
  }

  // Resolves to the units before that id, or to undefined if the server gave none.
  async fetchHistory(before) {
    const found = (await outbox.request(`${this.historyUrl}?before=${before}`))?.body.units;
    this.units.remember(found ?? []);
    this.onChange();
    return found;
  }

  #record(item) {
    if (item.round === this.round) this.units.record(item);
  }

  #receive(reply) {
    this.reply = reply;
    this.#heardAt = Date.now();
    this.units.refill(reply.assignments, this.drafts.get(this.units.current?.id));
    this.onChange();
  }

  async #askForWork() {
    const reply = await outbox.request(this.nextUrl, {});
    if (reply) this.#receive(reply.status === 200 ? reply.body : { assignments: [], reason: reply.body.detail });
  }

  #keepInTouch() {
    const silence = Date.now() - this.#heardAt;
    const isEmpty = !this.units.ahead.length;
    const isStuck = !this.reply || outbox.trouble || (isEmpty && !this.reply.reason);
    const isReading = lastActivity > this.#heardAt && silence > RENEW_LEASE_MS;
    if (!document.hidden && (isStuck || isReading || (isEmpty && silence > LOOK_FOR_WORK_MS))) this.#askForWork();
    outbox.send(); // what a tab that has closed left behind
  }
}
