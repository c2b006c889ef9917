// The floor: bare node:http with a constant answer, from a file if one is named.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';

const [port, file] = process.argv.slice(2);
const body = file ? readFileSync(file) : '{"code":"sold_out"}';
const headers = ['content-type', 'application/json', 'content-length', String(Buffer.byteLength(body))];

createServer((_request, response) => response.writeHead(200, headers).end(body)).listen(Number(port), '127.0.0.1');
