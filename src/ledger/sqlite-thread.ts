// The entry of the thread that runs the ledger on SQLite, whose driver and fsync would block the event loop.
import { workerData } from 'node:worker_threads';
import { answerCalls } from '../runtime/thread.ts';
import { runOn } from './ledger.ts';
import { openSqlite } from './sqlite.ts';

answerCalls(runOn(openSqlite(workerData.file, workerData.consumers)));
