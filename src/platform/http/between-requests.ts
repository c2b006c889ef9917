/** Gives a function to call for each request. It does `work` after every so many in one iteration of the event loop. */
export function betweenRequests(interval: number, work: () => void): () => void {
  let requests = 0;
  return () => {
    if (requests === 0) setImmediate(() => (requests = 0));
    if (++requests % interval === 0) work();
  };
}
