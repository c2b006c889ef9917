FROM node:24-bookworm AS build
WORKDIR /app
COPY . .
RUN npm ci --include=dev
# The brokers' clients and the payment providers' SDKs are optional peers, which pruning would take out.
RUN npm pkg set --json "dependencies=$(node -p "p = require('./package.json'), JSON.stringify({ ...p.dependencies, ...p.peerDependencies })")" \
  && npm pkg delete devDependencies peerDependencies peerDependenciesMeta \
  && npm prune --ignore-scripts --no-audit

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/examples examples
RUN mkdir /data && chown node /data && ln -s /app/dist/cli/main.js /usr/local/bin/flashgate
ENV NODE_ENV=production FLASHGATE_HOST=0.0.0.0 FLASHGATE_DATA_DIR=/data
USER 1000
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s CMD ["node", "-e", "fetch('http://127.0.0.1:' + (process.env.FLASHGATE_PORT ?? 8080) + '/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
CMD ["flashgate", "serve"]
