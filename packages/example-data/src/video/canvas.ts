// Draws antialiased strokes into an RGB24 buffer.

export type Color = readonly [number, number, number];
export type Point = readonly [x: number, y: number];

export class Canvas {
  readonly pixels: Uint8Array;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.pixels = new Uint8Array(3 * width * height);
  }

  fillRows(top: number, color: Color): void {
    Buffer.from(this.pixels.buffer).fill(Buffer.from(color), 3 * this.width * Math.round(top));
  }

  /** Fills every pixel within `radius` of the segment, up to 25% darker at the edge. */
  stroke([ax, ay]: Point, [bx, by]: Point, radius: number, color: Color): void {
    const clipRange = (a: number, b: number, size: number): Point => [
      Math.max(0, Math.floor(Math.min(a, b) - radius)),
      Math.min(size - 1, Math.max(a, b) + radius + 1),
    ];
    const [[left, right], [top, bottom]] = [
      clipRange(ax, bx, this.width),
      clipRange(ay, by, this.height),
    ];
    const [dx, dy] = [bx - ax, by - ay];
    for (let y = top; y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const projection = Math.max(
          0,
          Math.min(1, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1)),
        );
        const distance = Math.hypot(x - ax - projection * dx, y - ay - projection * dy);
        const coverage = Math.min(1, radius + 0.5 - distance);
        const shade = 1 - 0.25 * Math.min(1, distance / radius) ** 3;
        for (let i = 0, offset = 3 * (y * this.width + x); i < 3 && coverage > 0; i++, offset++)
          this.pixels[offset] += coverage * (shade * color[i] - this.pixels[offset]);
      }
    }
  }
}
