// Answers wait here until the server has a receipt for them. Each has a storage key of its own,
// so two tabs never overwrite each other; both may send one, and the server counts it once.

export function storedNames() {
  try {
    return Object.keys(localStorage);
  } catch {
    return []; // Storage is switched off.
  }
}

export class Outbox {
  #prefix;
  #unstorable = new Map();
  #last = 0;

  // `owner` is the account's id, since several people may use one browser.
  constructor(url, owner) {
    this.#prefix = `nlpgen:${url}:`;
    this.owner = owner;
  }

  add(entry) {
    this.#last = Math.max(Date.now(), this.#last + 1);
    const random = crypto.getRandomValues(new Uint32Array(2)).join("-");
    const stamped = { ...entry, owner: this.owner, id: `${this.#last}-${random}` };
    try {
      localStorage.setItem(this.#prefix + stamped.id, JSON.stringify(stamped));
    } catch {
      this.#unstorable.set(stamped.id, stamped);
    }
  }

  remove(id) {
    if (!this.#unstorable.delete(id)) localStorage.removeItem(this.#prefix + id);
  }

  clear() {
    for (const { id } of this.entries) this.remove(id);
  }

  get entries() {
    const all = [...this.#unstorable.values()];
    for (const name of storedNames()) {
      const stored = name.startsWith(this.#prefix) && localStorage.getItem(name);
      if (stored) all.push(JSON.parse(stored));
    }
    return all.sort((one, other) => (one.id < other.id ? -1 : 1));
  }

  get answers() {
    return this.entries.filter((entry) => "revision" in entry);
  }

  // Whether closing the tab would lose something.
  get isFragile() {
    return this.#unstorable.size > 0;
  }
}
