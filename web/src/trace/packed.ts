import { type ArrayRef, bytes } from "../data";

/** Reads what tr_pack_numbers wrote. */
export class Packed {
  private readonly bytes: Uint8Array;
  private at = 0;

  constructor(array: ArrayRef) {
    this.bytes = bytes(array);
  }

  hasMore(): boolean {
    return this.at < this.bytes.length;
  }

  number(): number {
    let value = 0;
    let weight = 1;
    for (; this.bytes[this.at] >= 128; weight *= 128)
      value += (this.bytes[this.at++] - 128) * weight;
    return value + this.bytes[this.at++] * weight;
  }

  signed(): number {
    const value = this.number();
    return value % 2 ? -(value + 1) / 2 : value / 2;
  }

  /** A number that was stored plus one, so that 0 means none. */
  optional(): number | undefined {
    const value = this.number();
    return value > 0 ? value - 1 : undefined;
  }
}
