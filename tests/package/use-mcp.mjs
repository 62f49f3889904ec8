// Starts smew as an MCP host would, and asks the official client for an answer and a report.
// Usage: use-mcp.mjs FOLDER npm FILE.tgz LAUNCHER...
//        use-mcp.mjs FOLDER mcpb UNPACKED LAUNCHER...
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { getMcpConfigForManifest } from '@anthropic-ai/mcpb';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const [folder, kind, path, launcher, ...launcherArgs] = process.argv.slice(2);

async function startOfBundle() {
  const manifest = JSON.parse(readFileSync(`${path}/manifest.json`, 'utf8'));
  const configFor = (userConfig) => getMcpConfigForManifest({ manifest, extensionPath: path, systemDirs: {}, userConfig, pathSeparator: '/' });
  assert.equal(await configFor({}), undefined, 'it does not start until it has a folder');
  const { command, args } = await configFor({ folders: [folder] });
  return [command, ...args];
}

writeFileSync(`${folder}/sales.csv`, 'region,amount\nNorth,40\nSouth,5\nNorth,2\n');
const start = kind === 'npm' ? ['npx', '--package', path, 'smew', 'mcp', folder] : await startOfBundle();
const client = new Client({ name: 'test', version: '1' });
await client.connect(new StdioClientTransport({ command: launcher, args: [...launcherArgs, ...start] }), { timeout: 180_000 });
try {
  const sql = 'SELECT region, sum(amount) AS total FROM sales GROUP BY region ORDER BY region';
  const answer = await client.callTool({ name: 'data_query', arguments: { sql } });
  assert.deepEqual(answer.structuredContent.result.rows, [['North', 42], ['South', 5]]);
  const report = await client.callTool({ name: 'data_report', arguments: { markdown: `\`\`\`sql totals chart\n${sql}\n\`\`\`` } });
  assert.match(readFileSync(report.structuredContent.path, 'utf8'), /<svg.*>North</s);
} finally {
  await client.close();
}
