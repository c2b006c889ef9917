// drand is a public beacon. Its operators together sign each round's number, and none of them knows a signature early.

/** These are the fields of a chain's `/info` that a draw needs. */
export interface Chain {
  publicKey: string;
  /** Both are in seconds. */
  genesisTime: number;
  period: number;
}

/** Whoever checks a draw trusts only this chain. Any other could be the seller's own. */
export const QUICKNET = {
  hash: '52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971',
  publicKey:
    '83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d1064510d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a',
  genesisTime: 1_692_803_367,
  period: 3,
};

export const timeOfRound = ({ genesisTime, period }: Chain, round: number) =>
  (genesisTime + (round - 1) * period) * 1000;
export const roundAt = ({ genesisTime, period }: Chain, ms: number) =>
  Math.floor((ms / 1000 - genesisTime) / period) + 1;

/** The tickets of a draw are made with this. */
export const ticketKeyOf = (drawKey: string, beacon?: { signature?: string | null }) =>
  drawKey + (beacon?.signature ?? '');

/** Whoever notes this before the round is out can later tell that neither the round nor the entries were changed. */
export const promiseIn = ({ round, entriesHash }: { round: number; entriesHash: string }) => `${round} ${entriesHash}`;
