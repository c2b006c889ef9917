/** The person who runs Flashgate can put this right. It is printed as one line, with no stack. */
export class SetupError extends Error {}

/** A store is away or full. The same call may succeed later, so callers answer 503 or retry. */
export class Outage extends Error {}

/** A queue has reached its ceiling. */
export class Overload extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error);
}

export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

export function invariant(holds: unknown, what: string): asserts holds {
  if (!holds) throw new Error(`Broken invariant: ${what}`);
}

/** Makes a handler for `.catch` that gives `fallback` when a store is away, and passes any other fault on. */
export function onOutage<Fallback>(fallback: Fallback): (error: unknown) => Fallback {
  return (error) => {
    if (error instanceof Outage) return fallback;
    throw error;
  };
}
