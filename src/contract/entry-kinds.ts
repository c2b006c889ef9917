export const ENTRY_KINDS = ['direct', 'pass', 'room', 'raffle'] as const;
export type EntryKind = (typeof ENTRY_KINDS)[number];

/** A room and a raffle both have a line, in which the place decides. Other sales serve the first to come. */
export const hasLine = ({ entry }: { entry?: EntryKind }) => entry === 'room' || entry === 'raffle';
