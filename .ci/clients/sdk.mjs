// The official TypeScript SDK, from a 401 through discovery, registration, consent and refresh to a file.
import assert from 'node:assert/strict';
import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

export async function checkSDK(url, approve) {
  const kept = {};
  const redirectUrl = 'http://127.0.0.1/callback'; // never visited: the code is taken from the redirect
  const authProvider = {
    redirectUrl,
    clientMetadata: {
      client_name: 'TypeScript SDK',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => { kept.client = client; },
    tokens: () => kept.tokens,
    saveTokens: (tokens) => { kept.tokens = tokens; },
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => { kept.verifier = verifier; },
    redirectToAuthorization: (address) => { kept.address = address; },
  };
  const newTransport = () => new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { authProvider });
  const newClient = () => new Client({ name: 'outside-client', version: '1' });

  const first = newTransport();
  await assert.rejects(newClient().connect(first), UnauthorizedError);
  const callback = await approve(kept.address);
  assert.equal(callback.searchParams.get('iss'), url);
  await first.finishAuth(callback.searchParams.get('code'));

  // A token that the server does not know gets the same 401 as one that has expired.
  const spent = kept.tokens.refresh_token;
  kept.tokens.access_token = 'expired';
  const client = newClient();
  await client.connect(newTransport());
  try {
    assert.notEqual(kept.tokens.refresh_token, spent);
    const call = async (name, args) => {
      const { isError, content: [{ text }] } = await client.callTool({ name, arguments: args });
      assert.ok(!isError, text);
      return text;
    };
    assert.ok((await client.listTools()).tools.length > 0);
    const [, planId] = (await call('list_plans', {})).match(/planId (\S+):/);
    assert.match(await call('get_file_contents', { planId, path: 'README.md' }), /the plan's commit[^]*^ *1\t/m);
  } finally {
    await client.close();
  }
  console.log('ok  TypeScript SDK: discovery, registration, consent, refresh, read');
}
