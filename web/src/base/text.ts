// The room that a text takes in a drawing.

let ruler: CanvasRenderingContext2D | null | undefined;

export function widthOf(text: string): number {
  if (!ruler) {
    ruler = document.createElement("canvas").getContext("2d");
    if (ruler) ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  }
  return ruler?.measureText(text).width ?? 0;
}

export function widest(texts: string[]): number {
  return Math.max(0, ...texts.map(widthOf));
}

/** The start of `text`, as far as it fits. */
export function fit(text: string, pixels: number): string {
  const width = widthOf(text);
  if (width <= pixels) return text;
  const letters = Array.from(text).slice(0, Math.max((text.length * pixels) / width, 0));
  while (letters.length > 0 && widthOf(`${letters.join("")}…`) > pixels) letters.pop();
  return letters.length > 0 ? `${letters.join("")}…` : "";
}
