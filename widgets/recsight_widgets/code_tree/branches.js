// The catalogue as nested groups of item rows, split only as far as the reader walks.

export class Branch {
  #children;
  #mix;

  constructor(catalog, prefix, items) {
    Object.assign(this, { catalog, prefix, items });
  }

  static root(catalog) {
    return new Branch(catalog, [], Array.from(catalog.categories.keys()));
  }

  /** The branches one token further down, largest first. */
  get children() {
    const tokens = this.catalog.tokens[this.prefix.length];
    if (!tokens) return [];
    this.#children ??= largestFirst(this.items, (item) => tokens[item]).map(
      ([token, items]) => new Branch(this.catalog, [...this.prefix, token], items),
    );
    return this.#children;
  }

  /** [category, its items] pairs, commonest first. */
  get mix() {
    return (this.#mix ??= largestFirst(this.items, (item) => this.catalog.categories[item]));
  }

  /** This branch, then each one on the way down to `prefix`. */
  trail(prefix) {
    const next = this.children.find((child) => child.prefix.at(-1) === prefix[this.prefix.length]);
    return [this, ...(next?.trail(prefix) ?? [])];
  }
}

function largestFirst(items, keyOf) {
  return [...Map.groupBy(items, keyOf)].sort(([a, as], [b, bs]) => bs.length - as.length || a - b);
}
