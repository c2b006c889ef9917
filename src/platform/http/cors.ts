import type { RequestListener } from 'node:http';
import cors from 'cors';

export interface CorsPolicy {
  origins: string[];
  /** Only these paths may be called from those origins. */
  paths: RegExp;
  requestHeaders: string[];
}

export function withCors({ origins, paths, requestHeaders }: CorsPolicy, handle: RequestListener): RequestListener {
  if (origins.length === 0) return handle;
  const allow = cors({
    origin: origins,
    methods: ['GET', 'POST', 'PUT', 'DELETE'],
    allowedHeaders: requestHeaders,
    exposedHeaders: ['Retry-After'],
    maxAge: 7200,
  });
  return (request, response) => {
    if (paths.test(request.url ?? '')) allow(request, response, () => handle(request, response));
    else handle(request, response);
  };
}
