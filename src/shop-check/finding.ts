export interface Finding {
  verdict: 'ok' | 'fault' | 'skipped';
  /** This says what should hold. */
  claim: string;
  /** This says how to mend a fault, or what a skipped check needs. */
  remedy?: string;
}

export const judge = (claim: string, holds: boolean, remedy: string): Finding =>
  holds ? { verdict: 'ok', claim } : { verdict: 'fault', claim, remedy };
export const skip = (claim: string, remedy: string): Finding => ({ verdict: 'skipped', claim, remedy });
