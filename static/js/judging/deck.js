// The items that this tab holds, with its unsaved answers laid over what the server last said.

const KEPT_BEHIND = 30;

export class Deck {
  #items = new Map();
  #saved = 0;
  size = 0;

  constructor(outbox) {
    this.outbox = outbox;
  }

  at(position) {
    return this.#items.get(position);
  }

  get positions() {
    return [...this.#items.keys()];
  }

  get answeredItems() {
    return [...this.#items.values()].filter((item) => item.verdict);
  }

  get answered() {
    const firsts = this.outbox.answers.filter(({ revision }) => revision === 1);
    return Math.min(this.size, this.#saved + new Set(firsts.map(({ key }) => key)).size);
  }

  // The first unanswered item after `position`, going round to the start if need be.
  nextOpen(position) {
    const open = [...this.#items.values()].filter((item) => !item.verdict);
    open.sort((one, other) => one.position - other.position);
    return open.find((item) => item.position > position) ?? open[0];
  }

  answer(item, verdict, activeMs) {
    const replaces = item.verdict;
    item.verdict = verdict;
    item.revision += 1;
    const { key, position, revision } = item;
    this.outbox.add({ key, position, revision, ...verdict, replaces, active_ms: activeMs });
  }

  flag(item) {
    item.flagged = !item.flagged;
    this.outbox.add({ key: item.key, position: item.position, flagged: item.flagged });
  }

  take({ answered, size, items = [], stored = {}, upcoming }, { after = -1, current } = {}) {
    this.#saved = answered;
    this.size = size;
    for (const item of items) {
      this.#items.set(item.position, Object.assign(this.at(item.position) ?? {}, item));
    }
    const byKey = new Map([...this.#items.values()].map((item) => [item.key, item]));
    for (const [key, answer] of Object.entries(stored)) Object.assign(byKey.get(key) ?? {}, answer);
    for (const { key, revision, value, correction, comment, flagged } of this.outbox.entries) {
      const item = byKey.get(key);
      if (item && flagged !== undefined) item.flagged = flagged;
      else if (item) Object.assign(item, { revision, verdict: { value, correction, comment } });
    }
    if (upcoming) this.#forget(new Set([...upcoming, current?.position]), after, upcoming);
  }

  // Drops what is far behind, and what turns out to have been answered in another tab.
  #forget(keep, after, upcoming) {
    const allAreListed = upcoming.length >= this.size - this.#saved;
    for (const { position, verdict } of [...this.#items.values()]) {
      const isFar = Math.abs(position - after) > KEPT_BEHIND;
      const isStale = !verdict && (position > after || allAreListed);
      if (!keep.has(position) && (isFar || isStale)) this.#items.delete(position);
    }
  }
}
