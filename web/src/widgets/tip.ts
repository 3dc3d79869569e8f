// The one box of values that follows the pointer, or the keyboard's place in a chart.
import { html } from "../base/dom";
import { shorten } from "../base/format";
import { swatch } from "./controls";

export interface TipLine {
  label: string;
  value: string;
  colour?: string;
  strong?: boolean;
}

const box = html("div", { id: "tip", role: "status", hidden: true });

/** Shows `content` beside a point, which is from the top left corner of `origin`. */
export function showBox(origin: Element, x: number, y: number, content: Node[]): void {
  box.replaceChildren(...content);
  box.hidden = false;
  document.body.append(box);
  box.style.left = "0"; // so that its lines break as they do with the most room
  const corner = origin.getBoundingClientRect();
  const [left, top, gap] = [corner.left + x, corner.top + y, 14];
  const fits = left + gap + box.offsetWidth < document.documentElement.clientWidth;
  box.style.left = `${Math.max(fits ? left + gap : left - gap - box.offsetWidth, 0)}px`;
  box.style.top = `${Math.max(Math.min(top + gap, innerHeight - box.offsetHeight - gap), 0)}px`;
}

/** `x` and `y` are from the top left corner of `origin`. */
export function showTip(
  origin: Element,
  x: number,
  y: number,
  title: string,
  lines: TipLine[],
): void {
  const rows = lines.map(({ label, value, colour, strong }) =>
    html(
      "div",
      { class: strong && "strong" },
      colour && swatch(colour),
      html("span", {}, shorten(label, 60)),
      html("b", {}, value),
    ),
  );
  showBox(origin, x, y, [html("p", {}, shorten(title, 240)), ...rows]);
}

export function hideTip(): void {
  box.hidden = true;
}

addEventListener("refreshed", hideTip);
addEventListener("wheel", hideTip);
addEventListener("touchmove", hideTip);
