// A connector takes any failure for an outage and lets everyone in. So no traffic rule and no shedding applies here.

import type { IncomingMessage } from 'node:http';
import { type Knock, PASS, responseTo, type Verdict } from '../connector/check.ts';
import { invalid, Refused, refuse } from '../contract/refusals.ts';
import type { Clock } from '../platform/clock.ts';
import { onOutage } from '../platform/errors.ts';
import { type Answer, answer, JSON_TYPE } from '../platform/http/answers.ts';
import { type FastRoute, pathParameter } from '../platform/http/fast-route.ts';
import { bearerOf } from '../platform/http/request.ts';
import { sameSecret } from '../platform/secrets.ts';
import type { Site, Sites } from './sites.ts';

/** nginx understands no other refusals from `auth_request`. */
const NGINX_STATUSES = { pass: 200, redirect: 401, refuse: 403 };

function answerTo(verdict: Verdict, isForNginx: boolean): Answer {
  const { status, headers, body } = responseTo(verdict);
  // nginx reads no body here, and would have to close the connection to skip one.
  const [inHead, inBody] = isForNginx && body ? [['flashgate-text', body], ''] : [[], body];
  return {
    status: isForNginx ? NGINX_STATUSES[verdict.kind] : status,
    outcome: 'ok',
    headers: [...Object.entries(headers).flat(), ...inHead, 'content-length', String(Buffer.byteLength(inBody))],
    body: inBody,
  };
}

const PASSED = answerTo(PASS, false);

function knockOf({ headers }: IncomingMessage): Knock {
  const { 'x-forwarded-host': host, 'x-forwarded-uri': uri, 'x-forwarded-method': method } = headers;
  if (typeof host !== 'string' || typeof uri !== 'string' || typeof method !== 'string')
    throw invalid('The proxy must send X-Forwarded-Host, X-Forwarded-Uri and X-Forwarded-Method.');
  return { method, host, uri, isHttps: headers['x-forwarded-proto'] === 'https', header: (name) => headers[name] };
}

export function connectorRoutes(sites: Sites, clock: Clock): FastRoute[] {
  function judge({ check, rules }: Site, request: IncomingMessage): Answer {
    const [knock, now] = [knockOf(request), clock.now()];
    const verdict = check.byCookie(knock, now) ?? check.byRules(rules, knock, now);
    return verdict === PASS ? PASSED : answerTo(verdict, request.url?.endsWith('?statuses=nginx') ?? false);
  }
  const about = { tags: ['sites'], parameters: [pathParameter('id')] };
  return [
    {
      method: 'GET',
      path: '/v1/sites/{id}/check',
      describe: {
        ...about,
        summary: "A proxy's forward authentication. With ?statuses=nginx, 302 becomes 401 and 503 becomes 403.",
        responses: {
          200: { description: 'Let the request through, and pass Set-Cookie on.' },
          302: { description: 'Send the visitor there.' },
          503: { description: 'The request is no page load, and its visitor has not been let in.' },
        },
      },
      handle({ req }, [id = '']) {
        const site = sites.peek(id);
        return site ? judge(site, req) : sites.find(id).then((found) => judge(found, req), onOutage(PASSED));
      },
    },
    {
      method: 'GET',
      path: '/v1/sites/{id}/rules',
      describe: {
        ...about,
        summary: "What flashgate/site needs to know. The bearer token is the site's key.",
        responses: { 200: { description: 'The times, origins and open paths.' } },
      },
      async handle({ req }, [id = '']) {
        const { sale, rules } = await sites.find(id);
        if (!sale.site.keys.some((key) => sameSecret(bearerOf(req) ?? '', key)))
          throw new Refused(refuse('unauthenticated', "This is not the site's key."));
        return answer(200, JSON_TYPE, 'no-store', JSON.stringify(rules));
      },
    },
  ];
}
