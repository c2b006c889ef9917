/** The rows of a CSV file or of a workbook's sheet, before any of them is understood. */
export interface Sheet {
  /** The separator of a CSV file. It hints at how the file writes numbers. */
  separator: string | undefined;
  /** Batches of rows in order, including the empty ones, so that rows can be numbered as a spreadsheet does. */
  batches: AsyncGenerator<string[][]>;
}

/** The header is looked for among this many rows, which leaves room for a title and notes above it. */
export const MAX_ROWS_UP_TO_HEADER = 20;

/** Puts back what was read ahead from a generator. Ending the result also ends that generator. */
export async function* startingWith<Part>(first: Part[], rest: AsyncGenerator<Part>): AsyncGenerator<Part> {
  try {
    yield* first;
    yield* rest;
  } finally {
    await rest.return(undefined);
  }
}

/** Takes parts from a generator until their lengths add up to `length`, or it ends. */
export async function readAtLeast<Part extends { length: number }>(
  parts: AsyncGenerator<Part>,
  length: number,
): Promise<Part[]> {
  const taken: Part[] = [];
  for (let total = 0; total < length; ) {
    const next = await parts.next();
    if (next.done) break;
    taken.push(next.value);
    total += next.value.length;
  }
  return taken;
}
