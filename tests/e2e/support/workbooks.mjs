// Writes small xlsx and ods workbooks, with every detail of their XML open to the caller.
import { constants, crc32, deflateRawSync } from 'node:zlib';

/** Little-endian numbers, each given as [bytes, value]. */
export function packed(...fields) {
  return Buffer.concat(
    fields.map(([bytes, value]) => {
      const field = Buffer.alloc(4);
      field.writeUInt32LE(value >>> 0);
      return field.subarray(0, bytes);
    }),
  );
}

function deflated(content) {
  const pieces = [];
  let [size, crc] = [0, 0];
  for (const piece of typeof content === 'string' || Buffer.isBuffer(content) ? [content] : content) {
    const bytes = Buffer.from(piece);
    pieces.push(deflateRawSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH }));
    size += bytes.length;
    crc = bytes.length > 0 ? crc32(bytes, crc) : crc;
  }
  return { data: Buffer.concat([...pieces, deflateRawSync('')]), size, crc };
}

/**
 * `parts` is {name: text, bytes, or an iterable of them}; an undefined one is left out.
 * `stated` is {name: {size, crc, flags}}, for an archive that lies.
 */
export function zip(parts, stated = {}) {
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [name, content] of Object.entries(parts)) {
    if (content === undefined) continue;
    const { data, size, crc, flags = 0 } = { ...deflated(content), ...stated[name] };
    const label = Buffer.from(name);
    const how = packed([2, 20], [2, flags], [2, 8], [4, 0x210000], [4, crc]);
    const about = Buffer.concat([how, packed([4, data.length], [4, size], [2, label.length], [2, 0])]);
    entries.push(packed([4, 0x04034b50]), about, label, data);
    directory.push(packed([4, 0x02014b50], [2, 20]), about, Buffer.alloc(10), packed([4, offset]), label);
    offset += 30 + label.length + data.length;
  }
  const listing = Buffer.concat(directory);
  const count = [2, entries.length / 4];
  const end = packed([4, 0x06054b50], [4, 0], count, count, [4, listing.length], [4, offset], [2, 0]);
  return Buffer.concat([...entries, listing, end]);
}

const escape = (text) => text.replace(/&/g, '&amp;').replace(/</g, '&lt;').replace(/"/g, '&quot;');
const letters = (index) =>
  (index >= 26 ? letters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));

const MAIN = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';
const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const links = (targets) =>
  `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${targets
    .map(([type, to], i) => `<Relationship Id="rId${i}" Type="${OFFICE}/${type}" Target="${to}"/>`)
    .join('')}</Relationships>`;

class XlsxCells {
  strings = new Map();
  formats = new Map([[0, 0]]);

  static #index(map, key) {
    if (!map.has(key)) map.set(key, map.size);
    return map.get(key);
  }

  cell(value, address) {
    if (value === null) return '';
    const start = `<c r="${address}"`;
    if (typeof value === 'string')
      return `${start} t="s"><v>${XlsxCells.#index(this.strings, value)}</v></c>`;
    if (typeof value === 'boolean') return `${start} t="b"><v>${Number(value)}</v></c>`;
    if (typeof value === 'number') return `${start}><v>${value}</v></c>`;
    const style = XlsxCells.#index(this.formats, value.indent ? { indent: value.indent } : (value.format ?? 0));
    if (value.text) return `${start} s="${style}" t="s"><v>${XlsxCells.#index(this.strings, value.text)}</v></c>`;
    const type = value.type ? ` t="${value.type}"` : '';
    return `${start} s="${style}"${type}>${value.xml ?? `<v>${value.number}</v>`}</c>`;
  }

  *sheet({ rows, hiddenRows = [], levels = {}, after = '' }) {
    let xml = `<?xml version="1.0"?>\n<worksheet xmlns="${MAIN}"><sheetData>`;
    let number = 0;
    for (const row of rows) {
      xml += `<row r="${++number}"${hiddenRows.includes(number) ? ' hidden="1"' : ''}`;
      xml += levels[number] ? ` outlineLevel="${levels[number]}">` : '>';
      xml += `${row.map((value, i) => this.cell(value, letters(i) + number)).join('')}</row>`;
      if (xml.length < 1 << 22) continue;
      yield xml;
      xml = '';
    }
    yield `${xml}</sheetData>${after}</worksheet>`;
  }

  *sharedStrings() {
    const items = [...this.strings.keys()].map((text) => `<si><t>${escape(text)}</t></si>`);
    yield `<sst xmlns="${MAIN}">${items.join('')}</sst>`;
  }

  *styles() {
    const formats = [...this.formats.keys()];
    const id = (format, i) => `numFmtId="${typeof format === 'number' ? format : 164 + i}"`;
    const spelled = formats.map((format, i) =>
      typeof format !== 'string' ? '' : `<numFmt ${id(format, i)} formatCode="${escape(format)}"/>`,
    );
    const style = (format, i) =>
      format.indent ? `<xf numFmtId="0"><alignment indent="${format.indent}"/></xf>` : `<xf ${id(format, i)}/>`;
    yield `<styleSheet xmlns="${MAIN}"><numFmts>${spelled.join('')}</numFmts>
      <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
      <cellXfs>${formats.map(style).join('')}</cellXfs></styleSheet>`;
  }
}

function tableParts({ tables = [] }, sheet) {
  const names = tables.map((_, i) => `tables/table${sheet}_${i}.xml`);
  if (names.length === 0) return [];
  return [
    [`xl/worksheets/_rels/sheet${sheet + 1}.xml.rels`, links(names.map((name) => ['table', `../${name}`]))],
    ...names.map((name, i) => [`xl/${name}`, `<table xmlns="${MAIN}" ${tables[i]}/>`]),
  ];
}

/**
 * The parts of a workbook. `sheets` is {name: rows, or {rows, state, hiddenRows, levels, tables,
 * after}}: `levels` is {row: outline level}, and `tables` has each declared table's attributes. A cell
 * is a plain value, {number or text, format or indent} with a format's id or code, or {type, xml}.
 */
export function xlsxParts(sheets, settings = '') {
  const cells = new XlsxCells();
  const list = Object.entries(sheets).map(([name, sheet], i) => ({
    name,
    part: `worksheets/sheet${i + 1}.xml`,
    ...(sheet.rows ? sheet : { rows: sheet }),
  }));
  const tags = list.map(
    ({ name, state = 'visible' }, i) =>
      `<sheet name="${escape(name)}" sheetId="${i + 1}" state="${state}" r:id="rId${i}"/>`,
  );
  return {
    '_rels/.rels': links([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook xmlns="${MAIN}" xmlns:r="${OFFICE}">${settings}<sheets>${tags.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': links([
      ...list.map(({ part }) => ['worksheet', part]),
      ['sharedStrings', 'sharedStrings.xml'],
      ['styles', 'styles.xml'],
    ]),
    ...Object.fromEntries(list.map((sheet) => [`xl/${sheet.part}`, cells.sheet(sheet)])),
    ...Object.fromEntries(list.flatMap(tableParts)),
    'xl/sharedStrings.xml': cells.sharedStrings(),
    'xl/styles.xml': cells.styles(),
  };
}

export const xlsx = (sheets, settings) => zip(xlsxParts(sheets, settings));

function odsCell(value) {
  if (value === null) return '<table:table-cell/>';
  if (typeof value === 'number') return odsCell({ has: `office:value-type="float" office:value="${value}"` });
  if (typeof value === 'string')
    return odsCell({ has: 'office:value-type="string"', xml: `<text:p>${escape(value)}</text:p>` });
  const tag = value.covered ? 'table:covered-table-cell' : 'table:table-cell';
  return `<${tag} ${value.has ?? ''}>${value.xml ?? ''}</${tag}>`;
}

/**
 * The content.xml of {name: rows}. A row is its cells, or {has: attributes, cells}; a cell is a
 * plain value, or {has: attributes, xml, covered}. A sheet named "Hidden" is hidden.
 */
export function odsContent(sheets) {
  const row = (one) =>
    `<table:table-row ${one.has ?? ''}>${(one.cells ?? one).map(odsCell).join('')}</table:table-row>`;
  const tables = Object.entries(sheets).map(
    ([name, rows]) =>
      `<table:table table:name="${escape(name)}" table:style-name="${escape(name)}">${rows.map(row).join('')}</table:table>`,
  );
  return `<office:document-content><office:automatic-styles><style:style style:name="Hidden">
    <style:table-properties table:display="false"/></style:style></office:automatic-styles>
    <office:body><office:spreadsheet>${tables.join('')}</office:spreadsheet></office:body>
    </office:document-content>`;
}

export const ods = (sheets) => zip({ 'content.xml': odsContent(sheets) });

/** SpreadsheetML of Excel 2003, from the XML of one sheet's rows. */
export const xml2003 = (rows) => `<?xml version="1.0"?>
  <Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
  <Worksheet ss:Name="Report"><Table>${rows}</Table></Worksheet></Workbook>`;
