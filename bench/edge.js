import { startNginx } from '../test/support/nginx.js';
import { contest, warmed } from './contest.js';
import { requestsAtNode, start } from './embedded.js';
import { openSale } from './rush.js';

export async function edge() {
  const flashgate = await start();
  const { sale } = await openSale(flashgate, { stock: 1, entry: 'pass' });
  await sale.win('ann', { sku: 'item-0', bearer: (await sale.pass('ann')).body.pass });
  const nginx = await startNginx(flashgate.apis);
  const bare = await startNginx(flashgate.apis, {
    edit: (text) =>
      text.replace(/^ {2}server \{\n(.*)[\s\S]*/m, `server {\n$1\n return 200 '{"code":"sold_out"}'; } }`),
  });
  const reachedNode = () => requestsAtNode(flashgate);
  const through = (server, method, path) => async () => {
    const before = await reachedNode();
    const result = await warmed({
      url: server.url,
      method,
      path: `${sale.path}/${path}`,
      json: {},
      pids: [server.process.pid],
    });
    const share = (100 * ((await reachedNode()) - before)) / result.requests;
    return { ...result, notes: server === nginx ? `${share.toFixed(2)}% reached Node` : '' };
  };
  await contest('The edge, one nginx process', {
    "nginx's constant answer": through(bare, 'GET', 'status'),
    'The status': through(nginx, 'GET', 'status'),
    'Sold-out answers': through(nginx, 'POST', 'passes'),
  });
  await Promise.all([nginx.stop(), bare.stop(), flashgate.stop()]);
}
