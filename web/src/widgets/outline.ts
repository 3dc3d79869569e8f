// A table whose rows are the regions of a call tree: as the tree, or as one ranked list.
//
// A branch is open if it is large, unless the reader has toggled it. The way to the chosen region
// is open in any case, so that a click in another view always has something to show.
import { peak, range } from "../base/arrays";
import { type Child, html, keys } from "../base/dom";
import { about } from "../base/download";
import { count } from "../base/format";
import { adjust, type Changes, get, live, set, toggled } from "../base/state";
import { NO_NODE, type Tree } from "../base/tree";
import { button, card, choice, toolbar } from "./controls";
import { reveal } from "./reveal";
import { nextMatch, type Query, queryOf, searchBox } from "./search";
import { chosenOrder, type Column, grid, moves, regionLabel, saveTable } from "./table";

export interface Outline {
  id: string;
  title: string;
  subtitle: Child;
  tree: Tree;
  columns: Column<number>[]; // after the region's name
  own: Float64Array; // by which the list is ranked; NaN for a region that has no value
  weight: Float64Array; // by which siblings are; NaN for a branch without any value
  activate?: (node: number) => Changes; // on Enter or a double click
}

const ALL_OPEN_UP_TO = 60;
const LARGE = 0.05; // of the largest weight
const DEEPEST_INDENT = 24;

interface Listing {
  rows: number[];
  isOpen: (node: number) => boolean | undefined; // undefined for what cannot be opened
  choose: (node: number) => Changes;
  toggle: (node: number) => Changes;
}

function matcher(tree: Tree): ((node: number) => boolean) | undefined {
  const query = queryOf("find");
  return query && ((node) => query.matchesRegion(tree, node));
}

function byValue(values: Float64Array): (a: number, b: number) => number {
  return (a, b) => values[b] - values[a] || a - b;
}

function walk(childrenOf: (node: number) => number[], isOpen: Listing["isOpen"]): number[] {
  const rows = [];
  const stack = childrenOf(NO_NODE).reverse();
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    rows.push(node);
    if (isOpen(node)) for (const child of childrenOf(node).reverse()) stack.push(child);
  }
  return rows;
}

function list(outline: Outline, columns: Column<number>[], isAllOpen: boolean): Listing {
  const { id, tree, own, weight } = outline;
  const matches = matcher(tree);
  const order = chosenOrder(id, columns);
  if (get("layout") === "list") {
    const rows = range(tree.size).filter((n) => !Number.isNaN(own[n]) && (matches?.(n) ?? true));
    const choose = (node: number) => ({ region: tree.id(node) });
    return {
      rows: rows.sort(order ?? byValue(own)),
      isOpen: () => undefined,
      choose,
      toggle: choose,
    };
  }
  const found = matches && tree.gather(range(tree.size).map((node) => Number(matches(node))));
  const isListed = (node: number) => !Number.isNaN(weight[node]) && found?.[node] !== 0;
  const usual = get("open") ?? (tree.size <= ALL_OPEN_UP_TO ? "all" : "large");
  const least = usual === "all" ? -Infinity : usual === "none" ? Infinity : LARGE * peak(weight);
  const flipped = new Set(tree.chosen("toggled"));
  const isLeftOpen = (node: number) => weight[node] >= least !== flipped.has(node);
  const chosen = tree.chosen("region").at(0);
  const way = new Set(chosen === undefined ? [] : tree.ancestors(chosen));
  const isOpen = (node: number) =>
    tree.children(node).some(isListed)
      ? isAllOpen || !!matches || way.has(node) || isLeftOpen(node)
      : undefined;
  const kept = () => {
    const now = new Set(flipped);
    for (const node of way) if (!isLeftOpen(node) && !now.delete(node)) now.add(node);
    return [...now];
  };
  const state = (node: number, flips: number[]) => ({
    region: tree.id(node),
    toggled: flips.map((flip) => tree.id(flip)),
  });
  const childrenOf = (node: number) =>
    tree
      .children(node)
      .filter(isListed)
      .sort(order ?? byValue(weight));
  return {
    rows: walk(childrenOf, isOpen),
    isOpen,
    choose: (node) => state(node, kept()),
    toggle: (node) => state(node, toggled(kept(), node)),
  };
}

function nameCell({ tree }: Outline, listing: Listing, node: number): Child {
  if (get("layout") === "list") return regionLabel(tree.names[node], tree.context(node));
  const isOpen = listing.isOpen(node);
  const onclick = (event: MouseEvent) => {
    event.stopPropagation();
    set(listing.toggle(node));
  };
  const style = `margin-left:${14 * Math.min(tree.depths[node], DEEPEST_INDENT)}px`;
  const twist = isOpen === undefined ? { class: "twist" } : { class: "twist branch", onclick };
  return [html("i", { ...twist, style }), regionLabel(tree.names[node])];
}

function keyboard({ tree, activate }: Outline, listing: Listing, at: number) {
  const { rows, isOpen } = listing;
  const node = rows[Math.max(at, 0)];
  const go = (index: number) => () => adjust(listing.choose(rows[index] ?? node));
  const toggle = () => set(listing.toggle(node));
  const up = rows.indexOf(tree.parents[node]);
  return keys({
    ...moves(at, rows.length, (index) => go(index)()),
    ArrowRight: isOpen(node) === false ? toggle : go(isOpen(node) ? at + 1 : at),
    ArrowLeft: isOpen(node) ? toggle : go(up < 0 || get("layout") === "list" ? at : up),
    Enter: () => set(activate?.(node) ?? {}),
  });
}

function columnsOf(outline: Outline, show?: (node: number) => Child): Column<number>[] {
  const { tree } = outline;
  const value = (node: number) => tree.names[node];
  return [{ title: "region", value, saved: (node) => tree.path(node), show }, ...outline.columns];
}

function body(outline: Outline): Child {
  const { id, title, tree } = outline;
  const listing = list(outline, columnsOf(outline), false);
  const chosen = tree.chosen("region").at(0);
  const at = listing.rows.indexOf(chosen ?? NO_NODE);
  const attributes = {
    class: "outline",
    role: "treegrid",
    onkeydown: listing.rows.length > 0 ? keyboard(outline, listing, at) : undefined,
  };
  const rowAttributes = (node: number) => ({
    "aria-level": tree.depths[node] + 1,
    "aria-expanded": listing.isOpen(node),
    onclick: (event: MouseEvent) =>
      set({ ...listing.choose(node), ...(event.detail === 2 && outline.activate?.(node)) }),
  });
  const columns = columnsOf(outline, (node) => nameCell(outline, listing, node));
  const current = at < 0 ? undefined : at;
  const [rows, query, matches] = [listing.rows, queryOf("find"), matcher(tree)];
  const hint = matches
    ? `${count(rows.filter(matches).length, "region")} found. Enter goes to the next.`
    : `${count(rows.length, "row")}. Arrow keys move and fold.`;
  const chooser = "region";
  return [
    grid({ id, title, columns, rows, chooser, current, query, attributes, rowAttributes }),
    html("p", { class: "hint", role: "status" }, hint),
  ];
}

function goToMatch(outline: Outline, query: Query, step: number): void {
  const { tree } = outline;
  const listing = list(outline, columnsOf(outline), false);
  const matches = listing.rows.filter((node) => query.matchesRegion(tree, node));
  const isExact = (node: number) => query.is([tree.names[node]]);
  const node = nextMatch(matches, tree.chosen("region").at(0), step, isExact);
  if (node !== undefined) set(listing.choose(node));
  reveal(["region"], false);
}

export function outlineCard(outline: Outline): HTMLElement {
  const columns = columnsOf(outline);
  const saves = { CSV: () => saveTable(outline.title, columns, list(outline, columns, true).rows) };
  const openAll = (open: string) => () => set({ open, toggled: undefined, region: undefined });
  const layouts = () => {
    const layout = get("layout") === "list" ? "list" : "tree";
    return [
      choice(
        "Layout",
        "layout",
        [
          ["tree", "Tree"],
          ["list", "Ranked list"],
        ],
        layout,
      ),
      layout === "tree" && [
        button("Expand all", openAll("all"), "expand"),
        button("Collapse all", openAll("none"), "collapse"),
      ],
    ];
  };
  const search = searchBox("Find a region", "find", (...how) => goToMatch(outline, ...how));
  const content = [toolbar(search, live(layouts)), live(() => body(outline))];
  return about(
    { search: () => get("find") },
    card(outline.title, outline.subtitle, saves, content),
  );
}
