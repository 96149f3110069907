// One user's entries in the browser's storage, which may be full or switched off.

export class Store {
  unstored = new Map(); // what the storage would not take

  constructor(area, purpose, user) {
    this.area = area;
    this.prefix = `intercoder-${purpose}:${user}:`;
  }

  get(name) {
    return this.unstored.get(name) ?? this.#attempt((area) => JSON.parse(area.getItem(this.prefix + name)));
  }

  all() {
    const stored = (this.#attempt(Object.keys) ?? []).filter((name) => name.startsWith(this.prefix));
    const names = new Set([...stored.map((name) => name.slice(this.prefix.length)), ...this.unstored.keys()]);
    return [...names].map((name) => this.get(name)).filter(Boolean);
  }

  set(name, value) {
    this.unstored.set(name, value);
    this.#attempt((area) => {
      area.setItem(this.prefix + name, JSON.stringify(value));
      this.unstored.delete(name);
    });
  }

  remove(name) {
    this.unstored.delete(name);
    this.#attempt((area) => area.removeItem(this.prefix + name));
  }

  #attempt(action) {
    try {
      return action(window[this.area]);
    } catch {
      return null;
    }
  }
}
