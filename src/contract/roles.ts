/** Each of these may do all that the ones before it may. */
export const STAFF_ROLES = ['viewer', 'support', 'manager', 'owner'] as const;
/** Only a key can have the role `shop`. */
export const ROLES = [...STAFF_ROLES, 'shop'] as const;

export type StaffRole = (typeof STAFF_ROLES)[number];
export type Role = (typeof ROLES)[number];

/** The shop's routes settle orders, which is the work of `support` too. */
export function hasRole(role: Role, needed: Role): boolean {
  if (role === 'shop') return needed === 'shop';
  return STAFF_ROLES.indexOf(role) >= STAFF_ROLES.indexOf(needed === 'shop' ? 'support' : needed);
}

/** The console sends this with every request. A page on another origin cannot, so the cookie counts only beside it. */
export const CONSOLE_HEADER = 'flashgate-console';
