// Products of one sparse float32 vector with a dense float64 matrix whose `width` is even.

/** y = Σ values[i] · (row indices[i] of `rows`), four rows at a time. */
export function gatherRows(
  count: usize,
  indices: usize,
  values: usize,
  width: usize,
  rows: usize,
  y: usize,
): void {
  const stride = width << 3;
  memory.fill(y, 0, stride);
  for (; count >= 4; count -= 4, indices += 16, values += 16) {
    const row0 = rows + <usize>load<u32>(indices) * stride;
    const row1 = rows + <usize>load<u32>(indices, 4) * stride;
    const row2 = rows + <usize>load<u32>(indices, 8) * stride;
    const row3 = rows + <usize>load<u32>(indices, 12) * stride;
    const factor0 = f64x2.splat(<f64>load<f32>(values));
    const factor1 = f64x2.splat(<f64>load<f32>(values, 4));
    const factor2 = f64x2.splat(<f64>load<f32>(values, 8));
    const factor3 = f64x2.splat(<f64>load<f32>(values, 12));
    for (let at: usize = 0; at < stride; at += 16) {
      const sum = f64x2.add(
        f64x2.add(
          f64x2.mul(factor0, v128.load(row0 + at)),
          f64x2.mul(factor1, v128.load(row1 + at)),
        ),
        f64x2.add(
          f64x2.mul(factor2, v128.load(row2 + at)),
          f64x2.mul(factor3, v128.load(row3 + at)),
        ),
      );
      v128.store(y + at, f64x2.add(v128.load(y + at), sum));
    }
  }
  for (; count > 0; count--, indices += 4, values += 4) {
    const row = rows + <usize>load<u32>(indices) * stride;
    const factor = f64x2.splat(<f64>load<f32>(values));
    for (let at: usize = 0; at < stride; at += 16)
      v128.store(y + at, f64x2.add(v128.load(y + at), f64x2.mul(factor, v128.load(row + at))));
  }
}

/** Row indices[i] of `rows` += values[i] · y, for each i. */
export function scatterRows(
  count: usize,
  indices: usize,
  values: usize,
  width: usize,
  rows: usize,
  y: usize,
): void {
  const stride = width << 3;
  for (; count >= 4; count -= 4, indices += 16, values += 16) {
    const row0 = rows + <usize>load<u32>(indices) * stride;
    const row1 = rows + <usize>load<u32>(indices, 4) * stride;
    const row2 = rows + <usize>load<u32>(indices, 8) * stride;
    const row3 = rows + <usize>load<u32>(indices, 12) * stride;
    const factor0 = f64x2.splat(<f64>load<f32>(values));
    const factor1 = f64x2.splat(<f64>load<f32>(values, 4));
    const factor2 = f64x2.splat(<f64>load<f32>(values, 8));
    const factor3 = f64x2.splat(<f64>load<f32>(values, 12));
    for (let at: usize = 0; at < stride; at += 16) {
      const step = v128.load(y + at);
      v128.store(row0 + at, f64x2.add(v128.load(row0 + at), f64x2.mul(factor0, step)));
      v128.store(row1 + at, f64x2.add(v128.load(row1 + at), f64x2.mul(factor1, step)));
      v128.store(row2 + at, f64x2.add(v128.load(row2 + at), f64x2.mul(factor2, step)));
      v128.store(row3 + at, f64x2.add(v128.load(row3 + at), f64x2.mul(factor3, step)));
    }
  }
  for (; count > 0; count--, indices += 4, values += 4) {
    const row = rows + <usize>load<u32>(indices) * stride;
    const factor = f64x2.splat(<f64>load<f32>(values));
    for (let at: usize = 0; at < stride; at += 16)
      v128.store(row + at, f64x2.add(v128.load(row + at), f64x2.mul(factor, v128.load(y + at))));
  }
}
