import { chmodSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { accepts, freePort, launch, tempFolder } from './processes.js';

const install = 'apt-get install nginx libnginx-mod-http-lua libnginx-mod-http-modsecurity modsecurity-crs';

/** deploy/nginx with its marked lines changed. It takes X-Forwarded-For from loopback, as from a CDN. */
export async function startNginx(nodes, { waf = false, edit = (text) => text } = {}) {
  const [port, folder] = [await freePort(), tempFolder('nginx')];
  cpSync(fileURLToPath(new URL('../../deploy/nginx', import.meta.url)), folder, { recursive: true });
  chmodSync(folder, 0o755);
  const file = join(folder, 'nginx.conf');
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${folder}/${kind};`,
  );
  const text = readFileSync(file, 'utf8')
    .replace('worker_processes auto;', 'master_process off;')
    .replace(/^(user|worker_rlimit_nofile) .*/gm, '')
    .replace('worker_connections 60000', 'worker_connections 8000')
    .replace(/\/(run|var\/(log|lib)\/nginx|var\/www)\/|\/etc\/nginx\/(?=\?)/g, `${folder}/`)
    .replace('http {', `http { ${temporary.join(' ')}`)
    .replace('# set_real_ip_from 10.0.0.0/8', 'set_real_ip_from 127.0.0.1')
    .replace('# real_ip_header', 'real_ip_header')
    .replace(/server 127.0.0.1:8081(.*)/, (_line, rest) =>
      nodes.map((node) => `server 127.0.0.1:${node.port}${rest}`).join('\n'),
    )
    .replace('listen 80', `listen 127.0.0.1:${port}`)
    .replace('# include waf.conf', waf ? 'include waf.conf' : '#');
  writeFileSync(file, edit(text));
  const child = launch('/usr/sbin/nginx', ['-c', file, '-e', 'stderr', '-g', 'daemon off;'], { install });
  await child.ready(() => accepts(port));
  return { url: `http://127.0.0.1:${port}`, folder, process: child, stop: () => child.stop() };
}
