import { BrokenCircuitError, CircuitState, ConsecutiveBreaker, circuitBreaker, handleType } from 'cockatiel';
import { Outage } from './errors.ts';

const FAILURES_TO_OPEN = 5;
const TRY_AGAIN_AFTER_MS = 500;

/** After a few outages in a row, calls fail at once until a trial call gets through. */
export class Breaker {
  readonly name: string;
  readonly #policy = circuitBreaker(handleType(Outage), {
    halfOpenAfter: TRY_AGAIN_AFTER_MS,
    breaker: new ConsecutiveBreaker(FAILURES_TO_OPEN),
  });
  #lastOutage: unknown;

  constructor(name: string) {
    this.name = name;
    this.#policy.onFailure(({ handled, reason }) => {
      if (handled && 'error' in reason) this.#lastOutage = reason.error;
    });
  }

  get isOpen(): boolean {
    return this.#policy.state !== CircuitState.Closed;
  }

  async run<Result>(work: () => Promise<Result>): Promise<Result> {
    // The policy would hold every call back for as long as its trial takes to time out.
    if (this.#policy.state === CircuitState.HalfOpen) throw this.#lastOutage;
    try {
      return await this.#policy.execute(work);
    } catch (error) {
      throw error instanceof BrokenCircuitError ? this.#lastOutage : error;
    }
  }
}
