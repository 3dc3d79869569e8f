// Builds elements. A string is always a text node, so no name can become markup.

export type Child = Node | string | false | null | undefined | Child[];

type Handlers = {
  [Name in keyof HTMLElementEventMap as `on${Name}`]?: (event: HTMLElementEventMap[Name]) => void;
};
export type Attributes = Handlers & Record<string, unknown>;

export function nodes(child: Child): (Node | string)[] {
  return Array.isArray(child) ? child.flatMap(nodes) : child ? [child] : [];
}

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), value as EventListener);
    } else if (typeof value === "string" || typeof value === "number") {
      element.setAttribute(name, String(value));
    } else if (typeof value === "boolean") {
      if (name.startsWith("aria-")) element.setAttribute(name, String(value));
      else element.toggleAttribute(name, value);
    }
  }
  for (const node of nodes(children)) element.append(node);
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Calls `react` before the element is first painted, and whenever its width changes. */
export function onWidth(element: Element, react: (width: number) => void): void {
  let last = 0;
  new ResizeObserver(() => {
    if (element.clientWidth === last || !element.isConnected) return;
    last = element.clientWidth;
    react(last);
  }).observe(element);
}

const NARROWEST = 200;

/** A box of a fixed height for a drawing that depends on its width. */
export function drawing(
  height: number,
  attributes: Attributes,
  draw: (width: number) => Child,
): HTMLElement {
  const box = html("div", { class: "drawing", style: `height:${height}px`, ...attributes });
  onWidth(box, (width) => {
    const size = { width, height, "font-size": 12, fill: "currentColor" };
    box.replaceChildren(svg("svg", size, draw(Math.max(width, NARROWEST))));
  });
  return box;
}

/** Where the pointer is, from the element's top left corner. */
export function pointerIn(element: Element, event: MouseEvent): [number, number] {
  const box = element.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/** A handler for "keydown" that runs the action of the key, in place of what the browser would do. */
export function keys(actions: Partial<Record<string, () => void>>): (event: KeyboardEvent) => void {
  return (event) => {
    const action = actions[event.key];
    const isModified = event.ctrlKey || event.metaKey || event.altKey;
    if (!action || isModified || event.target !== event.currentTarget) return;
    event.preventDefault();
    action();
  };
}
