import { http } from './flashgate.js';

export const PASSWORD = 'correct horse battery';

/** Calls a route as the console does. */
export const asConsole = (flashgate, cookie, method, path, { headers, ...options } = {}) =>
  http(method, (options.url ?? flashgate.urls[0]) + path, {
    ...options,
    headers: { 'flashgate-console': '1', ...(cookie && { cookie }), ...headers },
  });

export const cookieIn = (answer) => answer.headers['set-cookie'][0].split(';')[0];

export async function invite(flashgate, name, role) {
  const email = `${name.replaceAll(' ', '.')}@shop.example`;
  const { id, path } = (await flashgate.admin('POST', '/staff', { name, email, role })).body;
  return { id, email, invitation: path.split('/').at(-1) };
}

/** Invites someone, who accepts and is signed in. */
export async function hire(flashgate, name, role) {
  const member = await invite(flashgate, name, role);
  const json = { invitation: member.invitation, password: PASSWORD };
  const cookie = cookieIn(await asConsole(flashgate, '', 'POST', '/admin/invitations', { json }));
  return { ...member, cookie, call: (method, path, options) => asConsole(flashgate, cookie, method, path, options) };
}

export const newKey = async (flashgate, role, name = `${role} program`) =>
  (await flashgate.admin('POST', '/keys', { name, role })).body;
