// The entry of the thread that runs the ledger on SQLite, whose driver and fsync would block the event loop.
import { workerData } from 'node:worker_threads';
import { answerCalls } from '../runtime/thread.ts';
import { runOn } from './ledger.ts';
import { checkpoint, openSqlite } from './sqlite.ts';

const store = openSqlite(workerData.file);
const run = runOn(store);
answerCalls((method, args) => (method === 'checkpoint' ? checkpoint(store, String(args[0])) : run(method, args)));
