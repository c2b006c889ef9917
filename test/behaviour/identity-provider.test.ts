import { generateKeyPairSync } from 'node:crypto';
import Provider from 'oidc-provider';
import { expect, test } from 'vitest';
import { http } from '../support/flashgate.js';
import { useServer } from '../support/loopback.js';
import { useFlashgate } from '../support/profile.js';

const AUDIENCE = 'https://flash.shop.example';
const ALGORITHMS = {
  RS256: ['rsa', { modulusLength: 2048 }],
  PS256: ['rsa', { modulusLength: 2048 }],
  ES256: ['ec', { namedCurve: 'P-256' }],
  EdDSA: ['ed25519'],
};
const keyFor = (alg) => ({ ...generateKeyPairSync(...ALGORITHMS[alg]).privateKey.export({ format: 'jwk' }), alg });

/** Each client's name is the algorithm that its access tokens are signed with. */
function providerWith(keys) {
  const clients = Object.keys(ALGORITHMS).map((name) => ({
    client_id: name,
    client_secret: 'secret',
    grant_types: ['client_credentials'],
    redirect_uris: [],
    response_types: [],
  }));
  const getResourceServerInfo = (_context, audience, { clientId }) => ({
    scope: 'buy',
    audience,
    accessTokenFormat: 'jwt',
    jwt: { sign: { alg: clientId } },
  });
  const features = {
    devInteractions: { enabled: false },
    clientCredentials: { enabled: true },
    resourceIndicators: { getResourceServerInfo },
  };
  return new Provider(issuer.url, { clients, features, jwks: { keys }, ttl: { ClientCredentials: 600 } }).callback();
}

const issuer = await useServer();
issuer.handle = providerWith(Object.keys(ALGORITHMS).map(keyFor));
const { jwks_uri } = (await http('GET', `${issuer.url}/.well-known/openid-configuration`)).body;
const flashgate = await useFlashgate({
  FLASHGATE_JWKS_URL: jwks_uri,
  FLASHGATE_JWT_ISSUER: issuer.url,
  FLASHGATE_JWT_AUDIENCE: AUDIENCE,
});

async function tokenFrom(client, resource = AUDIENCE) {
  const headers = {
    authorization: `Basic ${btoa(`${client}:secret`)}`,
    'content-type': 'application/x-www-form-urlencoded',
  };
  const body = String(new URLSearchParams({ grant_type: 'client_credentials', resource }));
  return (await http('POST', `${issuer.url}/token`, { headers, body })).body.access_token;
}
const me = (bearer) => flashgate.call('GET', '/v1/me', { bearer, url: flashgate.urls[0] });

test.each(Object.keys(ALGORITHMS))("a real provider's %s token is accepted", async (algorithm) => {
  expect((await me(await tokenFrom(algorithm))).body).toEqual({ buyer: algorithm });
});

test('the answer and the log say why a token was refused, and the log does not hold the token', async () => {
  const token = await tokenFrom('RS256', 'https://other.example');
  expect((await me(token)).body.detail).toContain('aud does not include');
  await expect.poll(() => flashgate.apis[0].process.output).toContain('aud does not include');
  expect(flashgate.apis[0].process.output).not.toContain(token.split('.')[1]);
});

test('a new key is fetched, and stays in use while the provider is away', async () => {
  issuer.handle = providerWith([keyFor('RS256')]);
  const [first, second] = [await tokenFrom('RS256'), await tokenFrom('RS256')];
  await expect.poll(async () => (await me(first)).status).toBe(200);
  issuer.handle = (_request, response) => response.writeHead(503).end();
  expect((await me(second)).status).toBe(200);
});
