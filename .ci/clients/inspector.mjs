// The Inspector's CLI lists the tools. It exits with 0 after a schema warning, so it must print none.
import assert from 'node:assert/strict';
import { run } from './command.mjs';

export async function checkInspector(url, key) {
  for (const era of ['modern', 'legacy']) {
    const { stdout, stderr } = await run('mcp-inspector', [
      '--cli', `${url}/mcp`, '--transport', 'http', '--header', `Authorization: Bearer ${key}`, '--stored-auth-only',
      '--protocol-era', era, '--method', 'tools/list', '--strict',
    ], { MCP_INSPECTOR_SECRET_STORE: 'memory', HOME: process.cwd() });
    assert.doesNotMatch(stderr, /warning|error/i);
    const { tools } = JSON.parse(stdout);
    assert.ok(tools.some(({ name }) => name === 'get_file_contents'));
    console.log(`ok  Inspector, ${era}: ${tools.length} tools, no schema warning`);
  }
}
