/** Says which buyer is behind a request. */
export interface Identity {
  buyer: string;
  buyerTag: string;
  /** The token or pass stops being valid at this time. */
  expiresAt: number;
  /** Names the sale if the credential is a pass. */
  passFor?: string;
  /** The buyer has shown that this address is theirs, or the shop vouches for it. */
  email?: string | undefined;
  /** A built-in account has shown that this number is theirs. */
  phone?: string | undefined;
  /** Only Flashgate's own sessions have this, because only they can be ended early. */
  signedInAt?: number | undefined;
}
