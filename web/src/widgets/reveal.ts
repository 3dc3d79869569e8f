// Takes the reader to what a link has chosen: it is scrolled into view, and gets the focus.
import type { Child } from "../base/dom";
import { type Changes, stateAfter } from "../base/state";
import { link } from "./controls";

let pending: (() => void) | undefined;
addEventListener("refreshed", () => pending?.());
for (const sign of ["pointerdown", "keydown", "wheel"]) {
  addEventListener(sign, () => (pending = undefined), { capture: true });
}

/** Goes to the chosen row of the table that one of these keys of the state chooses in. If there is
 * none, once all answers have come, it goes to what `otherwise` gives. */
export function reveal(
  keys: string[],
  takesFocus: boolean,
  otherwise?: () => HTMLElement | null,
): void {
  pending = () => {
    const rows = [...document.querySelectorAll("[data-chooser] [aria-selected=true]")];
    const row = rows.find((one) => keys.includes(one.closest("table")?.dataset.chooser ?? ""));
    if (!row && document.querySelector(".waiting")) return;
    pending = undefined;
    const target = row?.closest("table") ?? otherwise?.();
    (row ?? target?.closest(".card") ?? target)?.scrollIntoView({ block: "nearest" });
    if (!target || !takesFocus) return;
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  };
  pending();
}

/** A link that also goes to what it chooses: a row, or the element whose id is `focus`, or else the
 * view's first card. It ends all searches, which might hide that. */
export function showLink(label: Child, { focus, ...changes }: Changes): HTMLElement {
  const searches = [...stateAfter({}).keys()].filter((key) => /(^|\.)find$/.test(key));
  const anchor = link(label, {
    ...Object.fromEntries(searches.map((key) => [key, undefined])),
    ...changes,
  });
  const keys = Object.keys(changes).filter((key) => changes[key] !== undefined);
  const otherwise = () =>
    document.getElementById(String(focus)) ?? document.querySelector<HTMLElement>("main .card");
  anchor.addEventListener("click", (event) => {
    if (event.defaultPrevented) reveal(keys, true, otherwise); // not for a new tab
  });
  return anchor;
}
