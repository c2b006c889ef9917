// Relies on: the file descriptor in a socket's `_handle`. accept-priority.ts states its gain.
import { readSync } from 'node:fs';
import type { Socket } from 'node:net';

const scratch = Buffer.alloc(65_536);

/**
 * Gives a connected socket what the kernel holds for it now, ahead of the thousands that the event loop reads first.
 */
export function readAhead(socket: Socket): void {
  const length = readNow(socket as Socket & { _handle: { fd: number } });
  if (length > 0) socket.push(Buffer.copyBytesFrom(scratch, 0, length));
}

function readNow({ _handle }: { _handle: { fd: number } }): number {
  try {
    return readSync(_handle.fd, scratch);
  } catch {
    // Nothing has come yet, or the connection has broken, which the event loop finds by itself.
    return 0;
  }
}
