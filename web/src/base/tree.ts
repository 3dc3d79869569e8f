import { add, groupBy, range } from "./arrays";
import { getAllNamed } from "./state";

export const NO_NODE = 0xffffffff;

const escaped = (name: string) => name.replace(/[/\\]/g, "\\$&");

/** A forest of call paths in which a parent comes before its children, so nothing recurses. */
export class Tree {
  readonly size: number;
  readonly depths: Uint32Array;
  private readonly below: Map<number, number[]>;
  private namesakes?: Map<string, number[]>;

  constructor(
    readonly names: string[],
    readonly parents: Uint32Array,
  ) {
    this.size = names.length;
    this.depths = new Uint32Array(this.size);
    parents.forEach((up, node) => (this.depths[node] = up === NO_NODE ? 0 : this.depths[up] + 1));
    this.below = groupBy(range(this.size), (node) => parents[node]);
  }

  /** Those of NO_NODE are the roots. */
  children(node: number): readonly number[] {
    return this.below.get(node) ?? [];
  }

  /** The nearest `most` callers, from the outermost on. */
  ancestors(node: number, most = Infinity): number[] {
    const found = [];
    for (
      let up = this.parents[node];
      up !== NO_NODE && found.length < most;
      up = this.parents[up]
    ) {
      found.push(up);
    }
    return found.reverse();
  }

  /** "main/solve/halo", as the command line prints it. */
  path(node: number): string {
    const nodes = [...this.ancestors(node, 255), node];
    const names = nodes.map((at) => escaped(this.names[at]));
    return (this.depths[nodes[0]] > 0 ? "…/" : "") + names.join("/");
  }

  /** What a link calls the node: its whole path. Siblings whose names were cut to the same text
   * are told apart by a count. */
  id(node: number): string {
    return [...this.ancestors(node), node].map((at) => this.stepTo(at)).join("/");
  }

  private stepTo(node: number): string {
    const siblings = this.children(this.parents[node]);
    const place = siblings.filter((at) => at < node && this.names[at] === this.names[node]).length;
    return escaped(this.names[node]) + (place > 0 || !this.names[node] ? `\\#${place}` : "");
  }

  /** The node of an id, if the tree has it. */
  find(id: string): number | undefined {
    let node: number | undefined = NO_NODE;
    for (const step of id.match(/(\\.|[^/\\])+/gs) ?? []) {
      const [, text, place] = /^((?:\\.|[^\\])*?)(?:\\#(\d+))?$/s.exec(step) ?? [];
      const name = text.replace(/\\(.)/gs, "$1");
      node = this.children(node)
        .filter((at) => this.names[at] === name)
        .at(Number(place || 0));
      if (node === undefined) break;
    }
    return node === NO_NODE ? undefined : node;
  }

  /** The nodes that a key of the state names by their ids. */
  chosen(key: string): number[] {
    return getAllNamed(key, "region", (id) => this.find(id));
  }

  /** " ‹ caller", if other regions have the same name. */
  context(node: number): string {
    this.namesakes ??= groupBy(range(this.size), (at) => this.names[at]);
    let rivals = this.namesakes.get(this.names[node]) ?? [];
    let text = "";
    for (const up of this.ancestors(node, 3).reverse()) {
      if (rivals.length < 2) break;
      rivals = rivals
        .map((at) => this.parents[at])
        .filter((at) => this.names[at] === this.names[up]);
      text += ` ‹ ${this.names[up]}`;
    }
    return text;
  }

  /** Each value combined with those of its subtree: by default, their sum. */
  gather(values: ArrayLike<number>, combine = add): Float64Array {
    const all = Float64Array.from(values);
    for (let node = this.size; node-- > 0;) {
      const up = this.parents[node];
      if (up !== NO_NODE) all[up] = combine(all[up], all[node]);
    }
    return all;
  }

  /** The largest value in each subtree. */
  highest(values: ArrayLike<number>): Float64Array {
    return this.gather(values, (a, b) => (a >= b || Number.isNaN(b) ? a : b));
  }
}
