// Charts, beside vl-convert. smew starts from a CSV file and SQL; vl-convert is handed the finished
// spec with its rows. Both write an SVG file, and over MCP smew also stores the chart and sends a PNG.
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { gallery, salesCsv } from '../../tests/e2e/support/gallery.mjs';

const peerName = 'vl-convert 1.9.0';
const convert = `
import sys, vl_convert
for name in sys.argv[1:] or map(str.strip, sys.stdin):
    with open(name) as spec, open(name + ".svg", "w") as svg:
        svg.write(vl_convert.vegalite_to_svg(spec.read(), vl_version="6.4"))
    print(flush=True)`;

const ordinary = ['bar', 'line', 'area', 'heatmap', 'layered', 'faceted'];
const scatter = {
  sql: 'SELECT hash(range) % 1000 / 10 AS x, hash(range + 5000) % 1000 / 10 AS y FROM range(5000)',
  spec: { mark: 'point', encoding: { x: { field: 'x' }, y: { field: 'y' } } },
};

export default async function chart(bench) {
  const python = join(bench.conda('vl-convert', ['vl-convert-python=1.9.0', 'python=3.12']), 'bin/python');
  const csv = join(bench.scratch, 'sales.csv');
  writeFileSync(csv, salesCsv);
  const server = await bench.mcp([csv]);
  const peer = spawn(python, ['-c', convert], { stdio: ['pipe', 'pipe', 'inherit'] });
  const converted = createInterface({ input: peer.stdout })[Symbol.asyncIterator]();

  async function measure(name, { sql, spec }, coldTarget, warmTarget) {
    const file = join(bench.scratch, 'spec.json');
    const draw = (output) => bench.run(bench.smew, ['chart', sql, csv, '--spec', JSON.stringify(spec), '-o', output], bench.freshEnv());
    draw(file);
    const cold = await bench.time(5, () => draw(`${file}.svg`), () => bench.run(python, ['-c', convert, file]));
    bench.report(`Cold \`smew chart\`, ${name}`, { smew: cold[0], peer: cold[1], peerName, ...coldTarget });

    const warm = await bench.time(
      15,
      () => server.call('data_chart', { sql, vega_lite_spec: spec }),
      async () => {
        peer.stdin.write(`${file}\n`);
        if ((await converted.next()).done) throw new Error('vl-convert ended');
      },
    );
    bench.report(`Warm data_chart, ${name}`, { smew: warm[0], peer: warm[1], peerName, ...warmTarget });
  }

  try {
    for (const name of ordinary) await measure(name, gallery[name], { faster: 4 }, { faster: 1 });
    await measure('5,000-point scatter', scatter);
  } finally {
    peer.stdin.end();
  }
}
