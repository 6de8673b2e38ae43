// A sentence's words, cut into fragments. Each fragment knows its first word and its tags.

// The white space at which the server splits a sentence, which is not quite JavaScript's.
export const wordsOf = (text) => text.split(/[^\S\ufeff]|[\x1c-\x1f\x85]/).filter(Boolean);

export class Cutting {
  /** `answer` is a list of fragments as the server keeps them. */
  constructor(dimensions, sentence, answer) {
    this.dimensions = dimensions;
    this.words = wordsOf(sentence);
    let next = 0;
    // A tag that nobody chose for this fragment is a suggestion, which the first choice replaces.
    this.fragments = answer?.map((fragment) => {
      const start = next;
      next += wordsOf(fragment.text).length;
      const tags = dimensions.map(({ name }) => [fragment[name]].flat());
      return { start, tags, suggested: dimensions.map(() => false) };
    }) ?? [this.#suggestion(0, dimensions.map((one) => (one.default ? [one.default] : [])))];
  }

  #suggestion(start, tags) {
    return { start, tags: [...tags], suggested: tags.map(() => true) };
  }

  placeOf = (word) => this.fragments.findLastIndex(({ start }) => start <= word);

  isCut = (word) => this.fragments.some(({ start }) => start === word);

  textOf(place) {
    return this.words.slice(this.fragments[place].start, this.fragments[place + 1]?.start).join(" ");
  }

  /** The new fragment starts with the old one's tags, since usually only one or two change. */
  cut(word) {
    const place = this.placeOf(word);
    this.fragments.splice(place + 1, 0, this.#suggestion(word, this.fragments[place].tags));
  }

  /** Into the fragment before it, whose tags stay. */
  join(place) {
    this.fragments.splice(place, 1);
  }

  choose(place, dimension, tag) {
    const { tags, suggested } = this.fragments[place];
    const { multiple, options } = this.dimensions[dimension];
    const kept = multiple && !suggested[dimension] ? tags[dimension] : [];
    const isOn = (value) => kept.includes(value) !== (value === tag);
    tags[dimension] = options.map(({ value }) => value).filter(isOn);
    suggested[dimension] = false;
  }

  /** For a fragment that was cut off before the one before it had been tagged. */
  inherit(place) {
    const { tags, suggested } = this.fragments[place];
    this.fragments[place - 1]?.tags.forEach((before, dimension) => {
      if (suggested[dimension] && before.length) tags[dimension] = before;
    });
  }

  missing(place) {
    return this.dimensions.filter((_, at) => !this.fragments[place].tags[at].length);
  }

  repeatsTags(place) {
    const [before, own] = [place - 1, place].map((at) => JSON.stringify(this.fragments[at]?.tags));
    return before === own;
  }

  get answer() {
    return this.fragments.map(({ tags }, place) => {
      const named = this.dimensions.map(({ name, multiple }, at) => [
        name,
        multiple ? tags[at] : tags[at][0],
      ]);
      return { text: this.textOf(place), ...Object.fromEntries(named) };
    });
  }
}
