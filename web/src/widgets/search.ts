// Searching in tables. Any label that the page prints finds its row: "halo ‹ solve",
// "main/solve/halo", or a long name whose middle was cut to "…".
import { html } from "../base/dom";
import { adjust, get, live } from "../base/state";
import { NO_NODE, type Tree } from "../base/tree";
import { field } from "./controls";

const GAP = "…";

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** In lower case, a gap standing for anything. */
function contains(text: string, wanted: string): boolean {
  const lower = text.toLowerCase();
  let at = 0;
  return wanted.split(GAP).every((piece) => {
    const found = lower.indexOf(piece, at);
    at = found + piece.length;
    return found >= 0;
  });
}

export class Query {
  private readonly text: string;
  private readonly ways: string[][]; // to read it as a region and its callers, the nearest first
  readonly marked: RegExp;

  constructor(typed: string) {
    this.text = typed.trim().toLowerCase();
    const label = this.text.split(/\s*‹\s*|\s+<\s+/);
    const path = (this.text.match(/(\\.|[^/\\])+/g) ?? []).reverse();
    this.ways = [label, path.map((name) => name.replace(/\\(.)/g, "$1"))];
    const pieces = this.ways.flat().flatMap((name) => name.split(GAP));
    this.marked = new RegExp([this.text, ...pieces.filter(Boolean)].map(literal).join("|"), "gi");
  }

  /** Whether it is one of the texts in full. */
  is(texts: string[]): boolean {
    return texts.some((text) => text.toLowerCase() === this.text);
  }

  matches(texts: string[]): boolean {
    const isThere = (name: string) => texts.some((text) => contains(text, name));
    return isThere(this.text) || this.ways.some((way) => way.length > 0 && way.every(isThere));
  }

  matchesRegion(tree: Tree, node: number): boolean {
    const leadsUp = (way: string[]) => {
      let at = node;
      return way.every((name, i) => {
        if (name === GAP) return true;
        while (at !== NO_NODE && !contains(tree.names[at], name)) {
          if (way[i - 1] !== GAP) return false;
          at = tree.parents[at];
        }
        if (at === NO_NODE) return name === "top level";
        at = tree.parents[at];
        return true;
      });
    };
    return (
      contains(tree.names[node], this.text) ||
      this.ways.some((way) => way.length > 0 && leadsUp(way))
    );
  }
}

export function queryOf(key: string): Query | undefined {
  const typed = get(key);
  return typed?.trim() ? new Query(typed) : undefined;
}

/** Marks what the query has found in the texts of an element. */
export function highlight(element: Element, { marked }: Query): void {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  for (const text of texts) {
    const found = text.data.match(marked) ?? [];
    const parts = text.data
      .split(marked)
      .flatMap((rest, i) => (i < found.length ? [rest, html("mark", {}, found[i])] : [rest]));
    text.replaceWith(...parts);
  }
}

/** The match `step` after the current one. To begin with, one that is exact goes first. */
export function nextMatch<Row>(
  matches: Row[],
  current: Row | undefined,
  step: number,
  isExact: (row: Row) => boolean,
): Row | undefined {
  const at = current === undefined ? -1 : matches.indexOf(current);
  if (at < 0) return matches.find(isExact) ?? matches.at(step < 0 ? -1 : 0);
  return matches.at((at + step) % matches.length);
}

/** Enter asks `go` for the next match, and Shift+Enter for the one before. */
export function searchBox(
  label: string,
  key: string,
  go: (query: Query, step: number) => void,
): HTMLElement {
  const onkeydown = (event: KeyboardEvent) => {
    const query = event.key === "Enter" && queryOf(key);
    if (query) go(query, event.shiftKey ? -1 : 1);
  };
  const input = html("input", {
    type: "search",
    id: key,
    placeholder: "part of a name",
    oninput: () => adjust({ [key]: input.value || undefined }),
    onkeydown,
  });
  // The box outlasts its own changes, and follows those of Back.
  const follow = () => {
    if (input.value !== (get(key) ?? "")) input.value = get(key) ?? "";
    return false as const;
  };
  return field(label, [input, live(follow)]);
}
