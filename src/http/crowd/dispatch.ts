import type { ServerResponse } from 'node:http';
import type { Meters, RouteMeter } from '../../runtime/meters.ts';
import { type Answer, problem, type RefusalFor, send } from '../answers.ts';
import type { Incoming } from '../incoming.ts';
import { decodeSegment } from '../request.ts';
import type { CrowdRoute } from './route.ts';

/** A handler that answers a request if one of the routes is for it, and says whether it did. */
export function dispatcher(routes: CrowdRoute[], refusalFor: RefusalFor, meters: Meters) {
  const entries = routes.map((route) => ({
    route,
    pattern: new RegExp(`^${route.path.replace(/\{\w+\}/g, '([^/?]+)')}(?:\\?|$)`),
    meter: meters.route(`${route.method} ${route.path}`),
  }));

  function finish(response: ServerResponse<Incoming>, meter: RouteMeter, answer: Answer): void {
    meter.count(answer.outcome);
    response.req.dropBody();
    send(response, answer);
  }

  function finishLater(response: ServerResponse<Incoming>, meter: RouteMeter, answering: Promise<Answer>): void {
    const startedAt = performance.now();
    const end = (answer: Answer) => {
      meter.time(performance.now() - startedAt);
      finish(response, meter, answer);
    };
    answering.then(end, (error) => end(problem(refusalFor(error, response.req))));
  }

  return (request: Incoming, response: ServerResponse<Incoming>): boolean => {
    const method = request.method === 'HEAD' ? 'GET' : request.method;
    for (const { route, pattern, meter } of entries) {
      const match = route.method === method && pattern.exec(request.url ?? '');
      if (!match) continue;
      try {
        const answer = route.handle(response, match.slice(1).map(decodeSegment));
        if (answer instanceof Promise) finishLater(response, meter, answer);
        else finish(response, meter, answer);
      } catch (error) {
        finish(response, meter, problem(refusalFor(error, request)));
      }
      return true;
    }
    return false;
  };
}
