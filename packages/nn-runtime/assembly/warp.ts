// SIMD bilinear sampling of an RGB image. src/import/image-sampler.ts lays out the memory.

function loadPixel(at: usize): v128 {
  const bytes = i16x8.extend_low_i8x16_u(v128.load32_zero(at));
  return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(bytes));
}

function interpolate(from: v128, to: v128, weight: v128): v128 {
  return f32x4.add(from, f32x4.mul(weight, f32x4.sub(to, from)));
}

/** With 32 fractional bits. */
function toFixedPoint(value: f64): u64 {
  return <u64>(<i64>(value * 4294967296.0));
}

function getFraction(coordinate: u64): v128 {
  const bits = i32x4.splat(<i32>((<u32>coordinate) >> 8));
  return f32x4.mul(f32x4.convert_i32x4_s(bits), f32x4.splat(1.0 / 16777216.0));
}

/** Writes `count` samples along a line. The fourth lane of each is overwritten by the next. */
export function sampleLine(
  out: usize,
  count: i32,
  pixels: usize,
  width: i32,
  height: i32,
  startX: f64,
  startY: f64,
  stepX: f64,
  stepY: f64,
  black: f32,
): void {
  const offset = f32x4.splat(black);
  const gain = f32x4.splat((1 - black) / 255);
  const line: usize = 3 * width;
  const maxX = (<u64>(width - 1)) << 32;
  const maxY = (<u64>(height - 1)) << 32;
  const deltaX = toFixedPoint(stepX);
  const deltaY = toFixedPoint(stepY);
  let x = toFixedPoint(startX);
  let y = toFixedPoint(startY);
  for (let i = 0; i < count; i++, out += 12, x += deltaX, y += deltaY) {
    // A negative coordinate is a large unsigned one.
    if (x >= maxX || y >= maxY) {
      v128.store(out, offset);
      continue;
    }
    const at = pixels + <usize>(y >> 32) * line + 3 * <usize>(x >> 32);
    const across = inline.always(getFraction(x));
    const upper = inline.always(interpolate(loadPixel(at), loadPixel(at + 3), across));
    const lower = inline.always(
      interpolate(loadPixel(at + line), loadPixel(at + line + 3), across),
    );
    const value = inline.always(interpolate(upper, lower, inline.always(getFraction(y))));
    v128.store(out, f32x4.add(offset, f32x4.mul(gain, value)));
  }
}
