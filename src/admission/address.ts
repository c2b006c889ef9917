import type { IncomingMessage } from 'node:http';
import { isIP, isIPv4, type Socket } from 'node:net';
import ipaddr from 'ipaddr.js';
import { SetupError } from '../runtime/errors.ts';

type Range = ReturnType<typeof ipaddr.parseCIDR>;
const WITH_PORT = /^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/;

/**
 * Finds the address that limits count: the nearest hop that is not a trusted proxy, and for IPv6 its /64.
 * `onUntrustedProxy` hears of each request that was forwarded by a peer whose word does not count.
 */
export function addressReader(
  trustedProxies: string[],
  onUntrustedProxy: (peer: string) => void,
): (request: IncomingMessage) => string {
  const ranges = trustedProxies.map(readRange);
  const peers = new WeakMap<Socket, { address: string; isTrusted: boolean }>();

  function isTrusted(text: string): boolean {
    const address = ipaddr.process(text);
    return ranges.some(([base, bits]) => base.kind() === address.kind() && address.match(base, bits));
  }

  return ({ socket, headers }) => {
    let peer = peers.get(socket);
    if (!peer) {
      const text = plain(socket.remoteAddress ?? '') ?? '0.0.0.0';
      peer = { address: grouped(text), isTrusted: isTrusted(text) };
      peers.set(socket, peer);
    }
    const forwarded = headers['x-forwarded-for'];
    if (typeof forwarded !== 'string') return peer.address;
    if (!peer.isTrusted) {
      onUntrustedProxy(peer.address);
      return peer.address;
    }
    if (isIPv4(forwarded)) return forwarded;
    const hops = forwarded.split(',');
    for (let index = hops.length - 1; index >= 0; index--) {
      const hop = plain(String(hops[index]).trim());
      if (!hop) break;
      if (index === 0 || !isTrusted(hop)) return grouped(hop);
    }
    return peer.address;
  };
}

/** Without a port, brackets or a zone; undefined if it is no address. */
function plain(text: string): string | undefined {
  const address = text.replace(WITH_PORT, '$1$2').replace(/%.*/, '');
  return isIP(address) && ipaddr.isValid(address) ? address : undefined;
}

function grouped(text: string): string {
  const address = ipaddr.process(text);
  return 'parts' in address
    ? `${address.parts
        .slice(0, 4)
        .map((part) => part.toString(16))
        .join(':')}::/64`
    : address.toString();
}

function readRange(text: string): Range {
  const cidr = text.includes('/') ? text : `${text}/${text.includes(':') ? 128 : 32}`;
  if (isIP(cidr.replace(/\/.*/, '')) && ipaddr.isValidCIDR(cidr)) return ipaddr.parseCIDR(cidr);
  throw new SetupError(`FLASHGATE_TRUSTED_PROXIES: "${text}" is not an address or a range such as 10.0.0.0/8.`);
}
