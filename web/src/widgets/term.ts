// A term's meaning, in place: under the pointer, at a tap, or with the keyboard's focus.
import { type Child, html, keys } from "../base/dom";
import { meaningOf } from "../base/terms";
import { hideTip, showBox } from "./tip";

/** The mark that follows a term. */
export function explanation(name: string, meaning: string): HTMLElement {
  const show = () =>
    showBox(mark, 0, 6, [html("p", {}, name), html("p", { class: "meaning" }, meaning)]);
  const mark = html("button", {
    type: "button",
    class: "explain",
    "aria-label": `Explain ${name}`,
    "aria-description": meaning,
    onpointerenter: show,
    onfocus: show,
    onclick: show,
    onmouseleave: hideTip,
    onblur: hideTip,
    onkeydown: keys({ Escape: hideTip }),
  });
  return mark;
}

export function term(name: string, meaning = meaningOf(name)): Child {
  return [name, meaning && explanation(name, meaning)];
}
