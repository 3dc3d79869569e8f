// Who sent how much to whom.
import { rgb } from "d3-color";
import { scaleLinear } from "d3-scale";
import { peak, range } from "../base/arrays";
import { type Child, drawing, pointerIn, svg } from "../base/dom";
import { saveCsv, saveSvg } from "../base/download";
import * as format from "../base/format";
import { widest } from "../base/text";
import { type MatrixData, type Numbers, numbers } from "../data";
import { bottomTicks, bottomTitle, FAINT, SOFT, tickText } from "../widgets/axes";
import { card } from "../widgets/controls";
import { hideTip, showTip } from "../widgets/tip";
import { raster } from "./canvas";

const HEIGHT = 440;

function paint(values: Numbers, size: number, shade: (value: number) => string): ImageData {
  const image = new ImageData(size, size);
  for (const i of range(values.length).filter((i) => values[i] > 0)) {
    const { r, g, b } = rgb(shade(values[i]));
    image.data.set([r, g, b, 255], 4 * i);
  }
  return image;
}

export function matrixCard({ labels, unit, values: array }: MatrixData): Child {
  const values = numbers(array);
  const [size, largest] = [labels.length, peak(values)];
  const shade = scaleLinear([0, largest / 2, largest], ["#b9dcf2", "#3b82c4", "#5b2a9d"]);
  const place = {
    x: 10 + Math.ceil(widest(labels)),
    y: 22,
    width: 1,
    height: 1,
  };
  const onpointermove = (event: MouseEvent) => {
    const [x, y] = pointerIn(box, event);
    const [to, from] = [x - place.x, y - place.y].map((at) =>
      Math.floor((at * size) / place.width),
    );
    if (Math.min(from, to) < 0 || Math.max(from, to) >= size) {
      hideTip();
      return;
    }
    showTip(box, x, y, `From ${labels[from]} to ${labels[to]}`, [
      { label: unit, value: format.number(values[from * size + to]) },
    ]);
  };
  const about = { id: "matrix", role: "img", "aria-label": "Message matrix" };
  const box = drawing(HEIGHT, { ...about, onpointermove, onpointerleave: hideTip }, (width) => {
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
