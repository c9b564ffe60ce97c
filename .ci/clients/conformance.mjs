// The official conformance scenarios that need no fixture tools.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { createInterface } from 'node:readline';
import { run } from './command.mjs';

const scenarios = {
  '2025-11-25': ['server-initialize', 'ping', 'tools-list', 'prompts-list', 'dns-rebinding-protection'],
  '2026-07-28': ['tools-list', 'caching', 'http-header-validation', 'server-stateless'],
};

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

export async function checkServer(url, key) {
  // The suite cannot send a token, so a proxy adds it, keeping Host and Origin.
  const proxy = http.createServer((request, response) => {
    const headers = { ...request.headers, authorization: `Bearer ${key}` };
    const onward = http.request(`${url}/mcp`, { method: request.method, headers }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    request.pipe(onward.on('error', () => response.destroy()));
  });
  const address = `http://127.0.0.1:${await listen(proxy)}/mcp`;
  try {
    for (const [revision, names] of Object.entries(scenarios)) {
      for (const name of names) {
        // The suite exits with an error for any failure that the file does not list.
        const { stdout } = await run('conformance', [
          'server', '--url', address, '--scenario', name, '--spec-version', revision, '--expected-failures', 'expected-failures.yml',
        ]);
        const [tally] = stdout.match(/Passed: [1-9]\d*\/\d+.*/) ?? assert.fail(stdout);
        console.log(`ok  conformance ${name}, ${revision}: ${tally}`);
      }
    }
  } finally {
    proxy.close().closeAllConnections();
  }
}

export async function checkAuthorization(url, approve) {
  const placeholder = http.createServer();
  const port = await listen(placeholder);
  await once(placeholder.close(), 'close');

  const registration = await fetch(`${url}/oauth/register`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ client_name: 'Conformance', redirect_uris: [`http://127.0.0.1:${port}/callback`], token_endpoint_auth_method: 'none' }),
  });
  assert.equal(registration.status, 201);
  const { client_id: id } = await registration.json();

  const suite = run('conformance', ['authorization', '--url', url, '--client-id', id, '--port', String(port)]);
  const follow = async () => {
    for await (const line of createInterface({ input: suite.child.stdout })) {
      const start = line.indexOf(`${url}/oauth/authorize?`);
      if (start >= 0) await fetch(await approve(line.slice(start).trim()));
    }
  };
  const [{ stdout }] = await Promise.all([suite, follow()]).finally(() => suite.child.kill());
  const [tally] = stdout.match(/Total: [1-9]\d* passed, 0 failed/) ?? assert.fail(stdout);
  console.log(`ok  conformance authorization: ${tally}`);
}
