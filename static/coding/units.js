// The units that this tab knows: those answered or skipped, and those still to do.

export class Units {
  past = [];
  ahead = [];
  revisited = null;

  get current() {
    return this.revisited ?? this.ahead[0];
  }

  find(id) {
    return [...this.past, ...this.ahead].find((unit) => unit.id === id);
  }

  // One step back or forward. After the last past unit, null stands for the next to do.
  neighbour(step) {
    const place = this.revisited ? this.past.indexOf(this.revisited) : this.past.length;
    return this.past[Math.max(0, place + step)] ?? null;
  }

  // What is known here is newer than the server's history, but for a training's feedback.
  remember(history) {
    for (const unit of history) {
      const known = this.find(unit.id);
      if (known) known.feedback ??= unit.feedback;
      else this.#file(unit);
    }
  }

  // An item of the outbox: made here, made in another tab, or left from before a reload.
  record({ unit: sent, key, answers, reason }) {
    if (!answers && !reason) return;
    const unit = this.find(sent.id) ?? { ...sent };
    Object.assign(unit, answers ? { key, answers, skipped: false } : { skipped: !unit.answers });
    this.ahead = this.ahead.filter((other) => other !== unit);
    if (!this.past.includes(unit)) this.#file(unit);
  }

  // Takes the server's list of what is held. The unit on screen never gives way to another,
  // since a key may be on its way down, nor to a message once its answer is begun.
  refill(held, isBegun) {
    const kept = !this.revisited && (held.length || isBegun) ? this.ahead.slice(0, 1) : [];
    const listed = held.map((unit) => this.find(unit.id) ?? unit);
    this.ahead = [...new Set([...kept, ...listed])].filter((unit) => !unit.answers && !unit.skipped);
  }

  #file(unit) {
    this.past.push(unit);
    this.past.sort((a, b) => a.id - b.id);
  }
}
