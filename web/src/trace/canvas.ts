import { html, svg } from "../base/dom";

export interface Place {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Pixels inside a drawing, stretched over `place`. */
export function raster(image: ImageData, place: Place): SVGElement {
  const canvas = html("canvas", { width: image.width, height: image.height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return svg("foreignObject", { ...place }, canvas);
}
