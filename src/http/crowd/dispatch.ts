import type { IncomingMessage, ServerResponse } from 'node:http';
import { problem, type RefusalFor, send } from '../answers.ts';
import { decodeSegment } from '../request.ts';
import type { CrowdRoute } from './route.ts';

/** A handler that answers a request if one of the routes is for it, and says whether it did. */
export function dispatcher(routes: CrowdRoute[], refusalFor: RefusalFor) {
  const patterns = routes.map((route) => ({
    route,
    pattern: new RegExp(`^${route.path.replace(/\{\w+\}/g, '([^/?]+)')}(?:\\?|$)`),
  }));

  function run(route: CrowdRoute, match: string[], response: ServerResponse): void {
    const fail = (error: unknown) => send(response, problem(refusalFor(error)));
    try {
      const answer = route.handle(response, match.slice(1).map(decodeSegment));
      if (answer instanceof Promise) answer.then((ready) => send(response, ready), fail);
      else send(response, answer);
    } catch (error) {
      fail(error);
    }
  }

  return (request: IncomingMessage, response: ServerResponse): boolean => {
    const method = request.method === 'HEAD' ? 'GET' : request.method;
    for (const { route, pattern } of patterns) {
      const match = route.method === method && pattern.exec(request.url ?? '');
      if (!match) continue;
      run(route, match, response);
      return true;
    }
    return false;
  };
}
