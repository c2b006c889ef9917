// node:http calls process.nextTick several times for each request. If a full garbage collection finds no tick alive,
// V8 forgets their shape and builds every later one the slow way. One tick that lives for ever prevents that.
import { executionAsyncResource } from 'node:async_hooks';

export let keptTick: object;

process.nextTick(() => {
  keptTick = executionAsyncResource();
});
