// Command lines as template literals.

/** Splits the literal text at whitespace. An interpolated value is one argument, and an array is several. */
export function argv(
  literals: TemplateStringsArray,
  ...values: (string | number | readonly string[])[]
): string[] {
  return literals.flatMap((literal, index) =>
    [literal.split(/\s+/).filter(Boolean), values[index] ?? []].flat().map(String),
  );
}
