// Each control shows one key of the state, and sets it.
import { type Attributes, type Child, html } from "../base/dom";
import { shorten } from "../base/format";
import { type Changes, set, stateAfter } from "../base/state";

export type Option = [value: string | number, label: string];

export function toolbar(...controls: Child[]): HTMLElement {
  return html("div", { class: "toolbar" }, controls);
}

export function button(label: string, action: () => void, id?: string): HTMLElement {
  return html("button", { type: "button", id, onclick: action }, label);
}

export function field(label: string, control: Child): HTMLElement {
  return html("label", { class: "field" }, html("span", {}, label), control);
}

/** A list to choose from, which may have headings. `reset` is set along with the key. */
export function menu(
  label: string,
  key: string,
  options: Option[] | Record<string, Option[]>,
  current: Option[0],
  reset: Changes = {},
): HTMLElement {
  const items = (list: Option[]) =>
    list.map(([value, text]) =>
      html("option", { value, selected: value === current }, shorten(text, 100)),
    );
  const select = html(
    "select",
    { id: `menu-${key}`, onchange: () => set({ ...reset, [key]: select.value || undefined }) },
    Array.isArray(options)
      ? items(options)
      : Object.entries(options).map(([heading, list]) =>
          heading
            ? list.length > 0 && html("optgroup", { label: heading }, items(list))
            : items(list),
        ),
  );
  return field(label, select);
}

export function chip(id: string, label: Child, isOn: boolean, changes: Changes): HTMLElement {
  return html(
    "button",
    { type: "button", id, class: "chip", "aria-pressed": isOn, onclick: () => set(changes) },
    label,
  );
}

export function chips(label: string, items: Child, look = "chips"): HTMLElement {
  return html(
    "div",
    { class: "field", role: "group", "aria-label": label },
    html("span", {}, label),
    html("div", { class: look }, items),
  );
}

/** A few choices side by side. Nothing, if there is just one. */
export function choice(label: string, key: string, options: Option[], current: Option[0]): Child {
  const items = options.map(([value, text]) =>
    chip(`${key}-${value}`, text, value === current, { [key]: value }),
  );
  return options.length > 1 && chips(label, items, "joined");
}

/** A link to another state of the page. */
export function link(label: Child, changes: Changes, attributes: Attributes = {}): HTMLElement {
  // For a new tab or a copy of the link. The rest of the state may have changed since it was built.
  const href = () => `#${stateAfter(changes).toString()}`;
  const renew = () => anchor.setAttribute("href", href());
  const follow = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    set(changes);
  };
  const handlers = { onclick: follow, onfocus: renew, onpointerenter: renew };
  const anchor = html("a", { href: href(), ...handlers, ...attributes }, label);
  return anchor;
}

export function swatch(colour: string): HTMLElement {
  return html("i", { class: "swatch", style: `background:${colour}` });
}

export function notice(...text: Child[]): HTMLElement {
  return html("p", { class: "notice", role: "status" }, text);
}

/** A titled box. Each of `saves` is a format, and what downloads the content in it. */
export function card(
  title: string,
  subtitle: Child,
  saves: Record<string, () => void>,
  ...body: Child[]
): HTMLElement {
  const buttons = Object.entries(saves).map(([format, save]) =>
    html(
      "button",
      { type: "button", "aria-label": `Download ${format}`, onclick: save },
      `↓ ${format}`,
    ),
  );
  return html(
    "section",
    { class: "card", "aria-label": title },
    html("header", {}, html("h2", {}, title), html("div", { class: "saves" }, buttons)),
    subtitle && html("p", { class: "subtitle" }, subtitle),
    body,
  );
}

/** Side by side where there is room. */
export function pair(...cards: Child[]): HTMLElement {
  return html("div", { class: "pair" }, cards);
}
