// Two of V8's guesses go wrong under a crowd, each for the life of the process.
import { executionAsyncResource } from 'node:async_hooks';
import { setFlagsFromString } from 'node:v8';

// When a batch of requests outlives one collection, V8 takes their objects for long-lived and makes all later ones
// in the old generation, where each keeps its whole request from being freed.
setFlagsFromString('--no-allocation-site-pretenuring');

// node:http calls process.nextTick several times for each request. If a full garbage collection finds no tick alive,
// V8 forgets their shape and builds every later one the slow way. One tick that lives for ever prevents that.
export let keptTick: object;

process.nextTick(() => {
  keptTick = executionAsyncResource();
});
