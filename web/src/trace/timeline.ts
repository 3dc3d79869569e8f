// A row for each rank. Where a pixel's column holds several regions, they share its height.
import { rgb, type RGBColor } from "d3-color";
import { scaleLinear } from "d3-scale";
import { clamp, largestFirst, range } from "../base/arrays";
import { type Child, drawing, html, keys, pointerIn, svg } from "../base/dom";
import { saveSvg } from "../base/download";
import * as format from "../base/format";
import { getAll, set } from "../base/state";
import { fit, widest } from "../base/text";
import { numbers } from "../data";
import { bottomTicks, bottomTitle, SOFT } from "../widgets/axes";
import { legend } from "../widgets/chart";
import { button, card, toolbar } from "../widgets/controls";
import { hideTip, showTip, type TipLine } from "../widgets/tip";
import { type Window, within } from "./bins";
import { type Place, raster } from "./canvas";
import { HIDDEN, type Trace } from "./trace";

const MAX_ARROWS = 300;

/** Fills one column of one row from the bottom up. `colours` has none for a hidden region. */
function paintColumn(
  image: ImageData,
  x: number,
  bottom: number,
  height: number,
  shares: Float64Array,
  colours: (RGBColor | undefined)[],
): void {
  let [y, filled, r, g, b] = [0, 0, 0, 0, 0];
  const flush = () => {
    const at = 4 * ((bottom - y++) * image.width + x);
    image.data[at] = r / filled;
    image.data[at + 1] = g / filled;
    image.data[at + 2] = b / filled;
    image.data[at + 3] = 255 * filled;
    filled = r = g = b = 0;
  };
  for (let region = 0; region < colours.length; region++) {
    const colour = colours[region];
    for (
      let left = height * shares[x * colours.length + region];
      colour && left > 1e-6 && y < height;
    ) {
      const part = Math.min(left, 1 - filled);
      r += part * colour.r;
      g += part * colour.g;
      b += part * colour.b;
      left -= part;
      filled += part;
      if (filled > 1 - 1e-6) flush();
    }
  }
  if (filled > 0 && y < height) flush();
}

function paint(trace: Trace, window: Window, place: Place, hidden: string[]): ImageData {
  const image = new ImageData(place.width, place.height);
  const pitch = place.height / trace.rows.length;
  const colours = trace.keys.map(({ label, colour }) =>
    hidden.includes(label) ? undefined : rgb(colour),
  );
  const shares = new Float64Array(place.width * colours.length);
  const height = pitch - (pitch > 12 ? 3 : pitch > 4 ? 1 : 0);
  trace.rows.forEach((row, index) => {
    row.addTo(shares.fill(0), window, colours.length, 1);
    for (let x = 0; x < place.width; x++)
      paintColumn(image, x, index * pitch + height - 1, height, shares, colours);
  });
  return image;
}

/** Each is its two rows, and its two times. */
function arrowsIn({ data }: Trace, [from, to]: Window): Float64Array[] {
  const all = numbers(data.arrows) as Float64Array;
  return range(all.length / 4)
    .map((i) => all.subarray(4 * i, 4 * i + 4))
    .filter(([, , sent, received]) => sent < to && received >= from);
}

function drawArrows(arrows: Float64Array[], window: Window, place: Place, pitch: number): Child {
  const x = scaleLinear(window, [0, place.width]);
  const y = (row: number) => (row + 0.45) * pitch;
  return svg(
    "svg",
    { ...place, opacity: 0.75 },
    svg("path", {
      d: arrows
        .map(([from, to, sent, received]) => `M${x(sent)},${y(from)}L${x(received)},${y(to)}`)
        .join(""),
      stroke: "currentColor",
    }),
    arrows.map(([, to, , received]) => svg("circle", { cx: x(received), cy: y(to), r: 2 })),
  );
}

function axes({ data }: Trace, window: Window, place: Place, width: number): Child {
  const x = scaleLinear(window, [place.x, place.x + place.width]);
  const count = place.width / 120;
  const pitch = place.height / data.rows.length;
  const every = Math.ceil(20 / pitch);
  const label = (text: string, row: number) =>
    svg(
      "text",
      { x: place.x - 8, y: Math.max((row + 0.45) * pitch + 4, 10), "text-anchor": "end", ...SOFT },
      fit(text, place.x - 8),
    );
  return [
    data.rows.map((row, i) => i % every === 0 && label(row.label, i)),
    bottomTicks(
      x.ticks(count).map((tick) => [x(tick), x.tickFormat(count)(tick)]),
      place.height,
      width,
    ),
    bottomTitle("Time [s]", place.x, place.x + place.width, place.height),
  ];
}

function mover({ data }: Trace, [from, to]: Window) {
  const show = (window: Window) => {
    const [start, end] = within(window, data);
    set({ start, end });
  };
  const zoom = (factor: number, at = (from + to) / 2) =>
    show([at - (at - from) * factor, at + (to - at) * factor]);
  const pan = (part: number) => show([from + part * (to - from), to + part * (to - from)]);
  return { show, zoom, pan, reset: () => show([0, Infinity]) };
}

function pixelTip(trace: Trace, row: number, pixel: Window): [string, TipLine[]] {
  const shares = new Float64Array(trace.keys.length);
  trace.rows[row].addTo(shares, pixel, shares.length, 1);
  const present = largestFirst(range(shares.length), (i) => shares[i]).filter((i) => shares[i] > 0);
  const lines = present
    .slice(0, 10)
    .map((i) => ({ ...trace.keys[i], value: format.share(shares[i]) }));
  return [`Rank ${trace.data.rows[row].label} at ${pixel[0].toPrecision(6)} s`, lines];
}

function picture(
  trace: Trace,
  window: Window,
  arrows: Float64Array[],
  hidden: string[],
): HTMLElement {
  const { rows } = trace.data;
  const move = mover(trace, window);
  const pitch = clamp(Math.floor(480 / rows.length), 2, 36);
  const place = { x: 0, y: 0, width: 1, height: pitch * rows.length };
  const brush = svg("rect", { height: place.height, opacity: 0.25 });
  const timeAt = (x: number) =>
    scaleLinear([place.x, place.x + place.width], window).clamp(true)(x);
  let anchor: number | undefined;
  const describe = (x: number, y: number) => {
    const row = Math.floor(y / pitch);
    if (row < 0 || row >= rows.length || x < place.x || x >= place.x + place.width) hideTip();
    else
      showTip(
        box,
        x,
        y,
        ...pixelTip(trace, row, [timeAt(Math.floor(x)), timeAt(Math.floor(x) + 1)]),
      );
  };
  const handlers = {
    onpointerdown: (event: PointerEvent) => {
      [anchor] = pointerIn(box, event);
      box.setPointerCapture(event.pointerId);
    },
    onpointermove: (event: PointerEvent) => {
      const [x, y] = pointerIn(box, event);
      if (anchor === undefined) {
        describe(x, y);
        return;
      }
      brush.setAttribute("x", String(Math.min(anchor, x)));
      brush.setAttribute("width", String(Math.abs(x - anchor)));
    },
    onpointerup: (event: PointerEvent) => {
      const [x] = pointerIn(box, event);
      const [from, to] = [timeAt(Math.min(anchor ?? x, x)), timeAt(Math.max(anchor ?? x, x))];
      if (Math.abs(x - (anchor ?? x)) > 3 && to > from) move.show([from, to]);
    },
    onlostpointercapture: () => {
      anchor = undefined;
      brush.removeAttribute("width");
    },
    onpointerleave: hideTip,
    onwheel: (event: WheelEvent) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      move.zoom(2 ** clamp(event.deltaY / 100, -1, 1), timeAt(pointerIn(box, event)[0]));
    },
    onkeydown: keys({
      "+": () => move.zoom(0.5),
      "-": () => move.zoom(2),
      ArrowLeft: () => move.pan(-0.25),
      ArrowRight: () => move.pan(0.25),
      Home: move.reset,
    }),
  };
  const about = { id: "timeline", tabindex: 0, role: "group", "aria-label": "Timeline" };
  const box = drawing(place.height + 42, { ...about, ...handlers }, (width) => {
    place.x = Math.ceil(Math.min(widest(rows.map(({ label }) => label)) + 10, width / 4));
    place.width = width - place.x;
    const pixels = raster(paint(trace, window, place, hidden), place);
    return [
      svg("rect", { ...place, opacity: 0.05 }),
      pixels,
      drawArrows(arrows, window, place, pitch),
      axes(trace, window, place, width),
      brush,
    ];
  });
  return box;
}

export function timelineCard(trace: Trace): Child {
  const { data } = trace;
  const window = trace.window();
  const move = mover(trace, window);
  const hidden = getAll(HIDDEN);
  const arrows = arrowsIn(trace, window);
  const box = picture(trace, window, arrows.length > MAX_ARROWS ? [] : arrows, hidden);
  const hasMargins = trace.core()[0] > data.start || trace.core()[1] < data.end;
  const grain = Math.max(...data.rows.map((row) => (row.isExact ? 0 : row.grain)));
  const subtitle = [
    `${format.amount(window[1] - window[0], "s")} of the trace's ${format.amount(data.end - data.start, "s")}.`,
    grain > 0 &&
      `Calls shorter than ${format.amount(grain, "s")} may be mixed in one bin; --from and --to give a page with more detail.`,
    arrows.length > MAX_ARROWS && "Zoom in to see the messages.",
    arrows.length > 0 &&
      arrows.length <= MAX_ARROWS &&
      `Lines are ${data.arrowsAreSample ? "a sample of the " : ""}messages, which arrive at the dot.`,
  ];
  return card(
    "Timeline",
    subtitle.filter(Boolean).join(" "),
    {
      SVG: () =>
        saveSvg(
          "Timeline",
          box,
          trace.keys.filter(({ label }) => !hidden.includes(label)),
        ),
    },
    toolbar(
      button("Zoom in", () => move.zoom(0.5), "zoom-in"),
      button("Zoom out", () => move.zoom(2), "zoom-out"),
      button("Earlier", () => move.pan(-0.5), "earlier"),
      button("Later", () => move.pan(0.5), "later"),
      button("Show all", move.reset, "zoom-reset"),
      hasMargins &&
        button("Without MPI's start and end", () => move.show(trace.core()), "zoom-core"),
      html(
        "span",
        { class: "hint" },
        "Drag across it, or hold Ctrl and scroll. Keys: + − ← → Home",
      ),
    ),
    box,
    legend("timeline", HIDDEN, trace.keys),
  );
}
