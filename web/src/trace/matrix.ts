// Who sent how much to whom.
import { rgb } from "d3-color";
import { scaleLinear } from "d3-scale";
import { clamp, peak, range } from "../base/arrays";
import { type Attributes, type Child, drawing, keys, pointerIn, svg } from "../base/dom";
import { saveCsv, saveSvg } from "../base/download";
import * as format from "../base/format";
import { widest } from "../base/text";
import { type Numbers, numbers } from "../data";
import { bottomTicks, bottomTitle, FAINT, SOFT, tickText } from "../widgets/axes";
import { card } from "../widgets/controls";
import { hideTip, showTip } from "../widgets/tip";
import { type Place, raster } from "./canvas";
import type { MatrixData } from "./data";

const HEIGHT = 440;

function paint(values: Numbers, size: number, shade: (value: number) => string): ImageData {
  const image = new ImageData(size, size);
  for (const i of range(values.length).filter((i) => values[i] > 0)) {
    const { r, g, b } = rgb(shade(values[i]));
    image.data.set([r, g, b, 255], 4 * i);
  }
  return image;
}

/** Handlers that show the value under the pointer, or at the arrow keys' place. */
function reader(
  { labels, unit, values: array }: MatrixData,
  place: Place,
  box: () => Element,
): Attributes {
  const [values, size] = [numbers(array), labels.length];
  let [from, to] = [0, -1];
  const point = (row: number, column: number) => {
    [from, to] = [row, column].map((index) => clamp(index, 0, size - 1));
    const [x, y] = [to, from].map((index) => ((index + 0.5) * place.width) / size);
    showTip(box(), place.x + x, place.y + y, `From ${labels[from]} to ${labels[to]}`, [
      { label: unit, value: format.number(values[from * size + to]) },
    ]);
  };
  const onpointermove = (event: MouseEvent) => {
    const [x, y] = pointerIn(box(), event);
    const [column, row] = [x - place.x, y - place.y].map((at) =>
      Math.floor((at * size) / place.width),
    );
    if (Math.min(row, column) < 0 || Math.max(row, column) >= size) hideTip();
    else point(row, column);
  };
  const onkeydown = keys({
    ArrowLeft: () => point(from, to - 1),
    ArrowRight: () => point(from, to + 1),
    ArrowUp: () => point(from - 1, to),
    ArrowDown: () => point(from + 1, to),
    Escape: hideTip,
  });
  return { onpointermove, onkeydown, onpointerleave: hideTip, onblur: hideTip };
}

export function matrixCard(data: MatrixData): Child {
  const { labels, unit } = data;
  const values = numbers(data.values);
  const [size, largest] = [labels.length, peak(values)];
  const shade = scaleLinear([0, largest / 2, largest], ["#b9dcf2", "#3b82c4", "#5b2a9d"]);
  const place = {
    x: 10 + Math.ceil(widest(labels)),
    y: 22,
    width: 1,
    height: 1,
  };
  const about = {
    id: "matrix",
    tabindex: 0,
    role: "group",
    "aria-label": "Message matrix; arrow keys read the values",
  };
  const handlers = reader(data, place, () => box);
  const box: HTMLElement = drawing(HEIGHT, { ...about, ...handlers }, (width) => {
    place.width = place.height = Math.min(HEIGHT - place.y - 42, width - place.x - 80);
    const [middle, right] = [
      (i: number) => ((i + 0.5) * place.width) / size,
      place.x + place.width,
    ];
    const every = Math.ceil((18 * size) / place.height);
    return [
      svg("text", { y: 12 }, "Sender"),
      raster(paint(values, size, shade), place),
      svg("rect", { ...place, fill: "none", ...FAINT }),
      labels.map(
        (label, i) =>
          i % every === 0 &&
          svg(
            "text",
            { x: place.x - 6, y: place.y + middle(i) + 4, "text-anchor": "end", ...SOFT },
            label,
          ),
      ),
      bottomTicks(
        labels.map((label, i) => [place.x + middle(i), i % every === 0 ? label : ""]),
        place.y + place.height,
        width,
      ),
      bottomTitle("Receiver", place.x, right, place.y + place.height),
      svg("text", { x: right + 14, y: 12 }, unit),
      [1, 0.75, 0.5, 0.25, 0.01].map((part, i) => [
        svg("rect", {
          x: right + 14,
          y: place.y + 20 * i,
          width: 14,
          height: 20,
          fill: shade(part * largest),
        }),
        svg(
          "text",
          { x: right + 33, y: place.y + 20 * i + 14, ...SOFT },
          tickText(Number((part * largest).toPrecision(2))),
        ),
      ]),
    ];
  });
  const rows = () =>
    range(values.length)
      .filter((i) => values[i] > 0)
      .map((i) => [labels[Math.floor(i / size)], labels[i % size], values[i]]);
  const saves = {
    SVG: () => saveSvg("Messages", box),
    CSV: () => saveCsv("Messages", [["from", "to", unit], ...rows()]),
  };
  return card("Messages", `The ${unit} from each rank to each other.`, saves, box);
}
