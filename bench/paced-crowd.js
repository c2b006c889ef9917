// Buyers who pause between requests and obey Retry-After. It takes crowd.lua's arguments and prints the same result.
// wrk can pause too, but searches its timers one by one: with thousands, that takes half a core from the server.
import { readFileSync, writeSync } from 'node:fs';
import { connect } from 'node:net';

const TICK_MS = 10;
const { port, connections, seconds, pauseMs, once } = JSON.parse(process.argv[2]);
const [tokensFile, firstBuyer, template, items] = process.argv.slice(3);
const [start, ...gaps] = template.split(/%[ds]/);
const tokens = readFileSync(tokensFile);
const lineLength = tokens.indexOf('\n') + 1;
const [dueAtTick, times, buffer] = [new Map(), [], Buffer.alloc(4096)];
let [count, tick, refused, failed] = [Number(firstBuyer), 0, 0, 0];
let startedAt;

function nextRequest() {
  const from = (++count * lineLength) % tokens.length;
  const token = tokens.toString('latin1', from, from + lineLength - 1);
  const fields = [token, count, (count >> 16) & 255, (count >> 8) & 255, count & 255];
  if (items > 0) fields.unshift(count % items);
  return fields.reduce((text, field, index) => text + field + gaps[index], start);
}

function after(ms, act) {
  const due = Math.ceil((performance.now() - startedAt + ms) / TICK_MS);
  if (dueAtTick.has(due)) dueAtTick.get(due).push(act);
  else dueAtTick.set(due, [act]);
}

function startBuyer() {
  let [sentAt, answer] = [0, ''];
  const socket = connect({ host: '127.0.0.1', port, noDelay: true, onread: { buffer, callback: read } }, pause);
  socket.on('close', () => failed++).on('error', () => {});

  function pause() {
    after(Math.random() * 2 * pauseMs, send);
  }
  function send() {
    if (socket.destroyed) return;
    [sentAt, answer] = [performance.now(), ''];
    // Past the stream, whose cost would be taken from the server.
    writeSync(socket._handle.fd, nextRequest(), null, 'latin1');
  }
  function read(length) {
    answer += buffer.toString('latin1', 0, length);
    if (!answer.endsWith('}')) return;
    times.push(performance.now() - sentAt);
    const status = Number(answer.slice(9, 12));
    if (status >= 400) refused++;
    if (once) return;
    if (status === 503) after(/retry-after: (\d+)/.exec(answer)[1] * 1000 * (1 + Math.random() / 3), send);
    else pause();
  }
}

function finish(elapsedMs) {
  const p99Ms = Float64Array.from(times).sort()[Math.floor(times.length * 0.99)];
  console.log(JSON.stringify({ requests: times.length, seconds: elapsedMs / 1000, refused, failed, p99Ms }));
  process.exit();
}

for (let buyer = 0; buyer < connections; buyer++) startBuyer();
// Sockets connect on the next tick. Until all have, no request can be sent, so that time does not count.
process.nextTick(() => {
  startedAt = performance.now();
});
setInterval(() => {
  const elapsedMs = performance.now() - startedAt;
  if (elapsedMs >= seconds * 1000) finish(elapsedMs);
  for (; tick * TICK_MS <= elapsedMs; dueAtTick.delete(tick++)) for (const act of dueAtTick.get(tick) ?? []) act();
}, TICK_MS);
