/** Gives the time in epoch milliseconds. */
export type Clock = () => number;
