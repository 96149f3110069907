// The units that this tab knows: those answered, in order, followed by those still to do.

export class Units {
  constructor(history) {
    this.list = history;
    this.index = history.length;
  }

  get current() {
    return this.list[this.index];
  }

  // The place of the first unit without an answer.
  get frontier() {
    const found = this.list.findIndex((unit) => !unit.answers);
    return found < 0 ? this.list.length : found;
  }

  move(by) {
    this.index = Math.max(0, Math.min(this.index + by, this.frontier));
  }

  // An answer given here, or found in the outbox after a reload.
  record({ unit, key, answers }) {
    const known = this.list.find(({ id }) => id === unit.id);
    if (known) Object.assign(known, { key, answers });
    else this.list.splice(this.frontier, 0, { ...unit, key, answers });
  }

  // Takes the server's list of what is held. The unit on screen never gives way to another,
  // since a key may be on its way down.
  refill(held) {
    const kept = this.list.filter((unit) => unit.answers || (unit === this.current && held.length));
    const ids = new Set(kept.map(({ id }) => id));
    this.list = [...kept, ...held.filter(({ id }) => !ids.has(id))];
  }
}
