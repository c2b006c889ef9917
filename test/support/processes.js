import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const MAX_OUTPUT_CHARACTERS = 200_000;
const PORTS_PER_WORKER = 5000;
const FIRST_PORT = 10_000 + (Number(process.env.VITEST_POOL_ID ?? 0) % 4) * PORTS_PER_WORKER;
/** The count starts anywhere, so that two runs on one machine seldom meet. */
let portsTried = Math.floor(Math.random() * PORTS_PER_WORKER);
const running = new Set();
const folders = [];

process.on('exit', () => {
  for (const child of running) child.kill('SIGKILL');
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});

/** A path in the checkout's own folder of downloaded test servers. */
export const cached = (path) => fileURLToPath(new URL(`../../.cache/${path}`, import.meta.url));

export function tempFolder(name) {
  folders.push(mkdtempSync(join(tmpdir(), `flashgate-${name}-`)));
  return folders.at(-1);
}

/**
 * A port looks free until its server has started, and again while it restarts. So each test worker counts through a
 * range of its own, below the ephemeral ports that outgoing connections take.
 */
export async function freePort() {
  for (;;) {
    const port = FIRST_PORT + (portsTried++ % PORTS_PER_WORKER);
    const server = createServer().listen(port, '127.0.0.1');
    if (await once(server, 'listening').catch(() => false)) {
      await new Promise((closed) => server.close(closed));
      return port;
    }
  }
}

/** Polls until `check` gives something truthy without throwing. */
export async function until(what, check, timeoutMs = 30_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    let cause;
    try {
      const result = await check();
      if (result) return result;
    } catch (error) {
      if (error.isFinal) throw error;
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}. ${cause?.message ?? ''}`);
    await setTimeout(25);
  }
}

export async function accepts(port) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** A child process that is ended with its owner. `install` says how to get the program if it is missing. */
export function launch(command, args, { install = '', ...options } = {}) {
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const handle = { pid: child.pid, output: '', stdout: '', hasExited: false };
  running.add(child);
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      handle.output = (handle.output + text).slice(-MAX_OUTPUT_CHARACTERS);
      if (stream === child.stdout) handle.stdout = (handle.stdout + text).slice(-MAX_OUTPUT_CHARACTERS);
    });
  }
  handle.exited = new Promise((resolve) => {
    const finish = (code) => {
      handle.hasExited = true;
      running.delete(child);
      resolve(code);
    };
    child.on('close', finish).on('error', (error) => {
      handle.output += `${command} could not start (${error.code}). Install it: ${install}`;
      finish(127);
    });
  });
  handle.signal = (signal) => child.kill(signal);
  handle.stop = (signal = 'SIGKILL') => {
    child.kill(signal);
    return handle.exited;
  };
  handle.ready = async (check, timeoutMs) => {
    const checkAlive = () => {
      if (!handle.hasExited) return check();
      throw Object.assign(new Error(`${command} ended:\n${handle.output.slice(-4000)}`), { isFinal: true });
    };
    await until(command, checkAlive, timeoutMs).catch(async (error) => {
      await handle.stop();
      throw error.isFinal ? error : new Error(`${error.message}\n${handle.output.slice(-4000)}`);
    });
    return handle;
  };
  return handle;
}

export async function run(command, args, options) {
  const child = launch(command, args, options);
  const code = await child.exited;
  return { code, output: child.output, stdout: child.stdout };
}

export async function mustRun(command, args, options) {
  const { code, output, stdout } = await run(command, args, options);
  if (code !== 0) throw new Error(`${command} failed (${code}):\n${output.slice(-4000)}`);
  return stdout;
}
