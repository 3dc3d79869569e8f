// A flame graph that shares its chosen region with the outline. Its cost is set by its pixels.
import { largestFirst, sum } from "../base/arrays";
import { GREY, inkOn } from "../base/colours";
import { type Child, drawing, html, pointerIn, svg } from "../base/dom";
import { saveSvg } from "../base/download";
import { shorten } from "../base/format";
import { type Changes, live, set } from "../base/state";
import { fit } from "../base/text";
import { NO_NODE, type Tree } from "../base/tree";
import { card, link } from "./controls";
import { hideTip, showTip, type TipLine } from "./tip";

export interface Flame {
  subtitle: string;
  tree: Tree;
  widths: Float64Array; // none is less than its children's together
  colour: (node: number) => string;
  describe: (node: number) => TipLine[];
  also?: Changes; // what a click sets besides the region
}

interface Frame {
  node: number;
  level: number;
  start: number; // these two are fractions of the picture's width
  width: number;
}

const LEVEL_PIXELS = 22;
const MAX_LEVELS = 24;
const NARROWEST = 1 / 800;

function layOut({ tree, widths }: Flame, root: number): Frame[] {
  const whole = root === NO_NODE ? sum(tree.children(root).map((n) => widths[n])) : widths[root];
  const frames = [{ node: root, level: 0, start: 0, width: 1 }];
  for (const { node, level, start } of frames) {
    if (level + 1 === MAX_LEVELS) break;
    const wide = tree.children(node).filter((child) => widths[child] / whole >= NARROWEST);
    let at = start;
    for (const child of largestFirst(wide, (n) => widths[n])) {
      frames.push({ node: child, level: level + 1, start: at, width: widths[child] / whole });
      at += widths[child] / whole;
    }
  }
  return frames;
}

function drawFrame(flame: Flame, frame: Frame, pixels: number, isChosen: boolean): Child {
  const isAll = frame.node === NO_NODE;
  const fill = isAll ? GREY : flame.colour(frame.node);
  const [x, y] = [frame.start * pixels, frame.level * LEVEL_PIXELS];
  const width = Math.max(frame.width * pixels - 1, 0.5);
  const box = { x, y, width, height: LEVEL_PIXELS - 1, rx: 2 };
  const name = isAll ? "all regions" : flame.tree.names[frame.node];
  const inner = { x: x + 1, y: y + 1, width: Math.max(width - 2, 1), height: LEVEL_PIXELS - 3 };
  return [
    svg("rect", { ...box, fill }),
    isChosen && svg("rect", { ...inner, fill: "none", stroke: "currentColor", "stroke-width": 2 }),
    width > 32 && svg("text", { x: x + 5, y: y + 15, fill: inkOn(fill) }, fit(name, width - 8)),
  ];
}

function trail(tree: Tree, root: number): HTMLElement {
  const way = root === NO_NODE ? [] : [...tree.ancestors(root, 5), root];
  return html(
    "p",
    { class: "hint" },
    way.length === 0
      ? "Click a region to zoom in, or press Enter on its row in the call tree."
      : link("all regions", { zoom: undefined }),
    way.length > 0 && tree.depths[way[0]] > 0 && " › …",
    way.map((node) => [" › ", link(shorten(tree.names[node], 40), { zoom: tree.id(node) })]),
  );
}

export function flameCard(flame: Flame): HTMLElement {
  return live(() => {
    const { tree, widths } = flame;
    const zoom = tree.chosen("zoom").at(0);
    const root = zoom !== undefined && widths[zoom] > 0 ? zoom : NO_NODE;
    const chosen = tree.chosen("region").at(0);
    const frames = layOut(flame, root);
    const frameAt = (event: MouseEvent) => {
      const [x, y] = pointerIn(box, event);
      const [at, level] = [x / box.clientWidth, Math.floor(y / LEVEL_PIXELS)];
      return frames.find((f) => f.level === level && at >= f.start && at < f.start + f.width);
    };
    const onpointermove = (event: MouseEvent) => {
      const node = frameAt(event)?.node ?? NO_NODE;
      if (node === NO_NODE) hideTip();
      else showTip(box, ...pointerIn(box, event), tree.names[node], flame.describe(node));
    };
    const onclick = (event: MouseEvent) => {
      const node = frameAt(event)?.node ?? NO_NODE;
      if (node === NO_NODE) return;
      const next = node === root ? tree.parents[node] : node;
      set({
        region: tree.id(node),
        zoom: next === NO_NODE ? undefined : tree.id(next),
        ...flame.also,
      });
    };
    const box = drawing(
      (frames[frames.length - 1].level + 1) * LEVEL_PIXELS,
      {
        id: "flame",
        role: "img",
        "aria-label": "Flame graph",
        onpointermove,
        onpointerleave: hideTip,
        onclick,
      },
      (pixels) => frames.map((frame) => drawFrame(flame, frame, pixels, frame.node === chosen)),
    );
    const saves = { SVG: () => saveSvg("Flame graph", box) };
    return card("Flame graph", flame.subtitle, saves, box, trail(tree, root));
  });
}
