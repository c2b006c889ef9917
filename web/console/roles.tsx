import type { ComponentChildren } from 'preact';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Role } from '../../src/contract/roles.ts';
import { hasRole } from '../../src/contract/roles.ts';

export const OwnRole = createContext<Role>('viewer');

/** The server decides what is allowed. This only keeps the console from offering what would be refused. */
export function useMay(): (needed: Role) => boolean {
  const role = useContext(OwnRole);
  return (needed) => hasRole(role, needed);
}

export function Only({ needs, children }: { needs: Role; children: ComponentChildren }) {
  return useMay()(needs) ? children : null;
}

/** Keeps those of a menu's entries that the operator's role may open. */
export function allowed(names: Record<string, string>, needs: Record<string, Role>, may: (needed: Role) => boolean) {
  return Object.fromEntries(Object.entries(names).filter(([id]) => may(needs[id] ?? 'viewer')));
}
