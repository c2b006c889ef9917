import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Metrics, RouteMetrics } from '../metrics.ts';
import { type Answer, problem, type RefusalFor, send } from './answers.ts';
import type { FastRoute } from './fast-route.ts';
import { decodeSegment } from './request.ts';
import { discardBody } from './tuning/index.ts';

/** Gives a handler that answers a request if one of the routes is for it, and says whether it did. */
export function dispatcher(routes: FastRoute[], refusalFor: RefusalFor, metrics: Metrics) {
  const entries = routes.map((route) => ({
    route,
    pattern: new RegExp(`^${route.path.replace(/\{\w+\}/g, '([^/?]+)')}(?:\\?|$)`),
    meter: metrics.route(`${route.method} ${route.path}`),
  }));

  function finish(response: ServerResponse, meter: RouteMetrics, parameter: string | undefined, answer: Answer): void {
    meter.count(answer.outcome, parameter);
    discardBody(response.req);
    send(response, answer);
  }

  function finishLater(
    response: ServerResponse,
    meter: RouteMetrics,
    parameter: string | undefined,
    answering: Promise<Answer>,
  ): void {
    const startedAt = performance.now();
    const end = (answer: Answer) => {
      meter.time(performance.now() - startedAt);
      finish(response, meter, parameter, answer);
    };
    answering.then(end, (error) => end(problem(refusalFor(error, response.req))));
  }

  return (request: IncomingMessage, response: ServerResponse): boolean => {
    const method = request.method === 'HEAD' ? 'GET' : request.method;
    for (const { route, pattern, meter } of entries) {
      const match = route.method === method && pattern.exec(request.url ?? '');
      if (!match) continue;
      try {
        const answer = route.handle(response, match.slice(1).map(decodeSegment));
        if (answer instanceof Promise) finishLater(response, meter, match[1], answer);
        else finish(response, meter, match[1], answer);
      } catch (error) {
        finish(response, meter, match[1], problem(refusalFor(error, request)));
      }
      return true;
    }
    return false;
  };
}
