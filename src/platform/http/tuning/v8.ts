// Relies on: a V8 flag, and its taking effect after V8 has started.
// Why: when a batch of requests outlives one collection, V8 takes their objects for long-lived. It then makes all later
// ones in the old generation, where each keeps its whole request from being freed.
// Gain: without this, an API node promoted 30 MB a second and spent a tenth of its CPU collecting it.
import { setFlagsFromString } from 'node:v8';

export const PRETENURING_FLAG = '--no-allocation-site-pretenuring';

export const turnPretenuringOff = () => setFlagsFromString(PRETENURING_FLAG);
