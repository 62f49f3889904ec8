// Respells DuckDB's text for a value as smew's own tables give it (src/sql-worker/duckdb/values/spell.c).

export interface Scalar {
  spell(text: string): string;
  /** Whether that spelling is JSON as it stands, and needs no quotes. */
  isBare(spelled: string): boolean;
}

const LARGEST_EXACT_INTEGER = 2n ** 53n;
const DIGITS_A_DOUBLE_KEEPS = 15;

const asIs = (text: string): string => text;
const never = (): boolean => false;

function fitsDouble(text: string): boolean {
  const [whole = '', fraction = ''] = text.replace('-', '').split('.');
  const needed = fraction.replace(/0+$/, '');
  if (needed === '') return BigInt(whole) <= LARGEST_EXACT_INTEGER;
  return String(BigInt(whole + needed)).length <= DIGITS_A_DOUBLE_KEEPS;
}

const withLeadingZero = (text: string): string => text.replace(/(?<!\d)\./, '0.');

const real = (text: string): string => text.replace(/-?nan/, 'NaN').replace('inf', 'Infinity');

const withOffset = (text: string): string =>
  text.replace(/(?<=:[\d.]+[+-]\d\d)(:\d\d)?(:\d\d)?$/, (_, minutes) => minutes ?? ':00');

/** DuckDB writes "0044-03-15 (BC)". ISO 8601 counts a year 0, and signs years outside 0 to 9999. */
function moment(text: string): string {
  const iso = text.replace(/^(\d+)(-\d\d-\d\d)( \(BC\))?/, (_, digits, rest, beforeChrist) => {
    const year = beforeChrist ? 1 - Number(digits) : Number(digits);
    const sign = year < 0 ? '-' : year > 9999 ? '+' : '';
    return sign + String(Math.abs(year)).padStart(sign ? 6 : 4, '0') + rest;
  });
  return withOffset(iso.replace(' ', 'T'));
}

/** From "1 year -3 days -00:00:01.5" to "P1Y-3DT-1.5S". */
function interval(text: string): string {
  const part = (amount: string | undefined, unit: string, sign = ''): string =>
    Number(amount) ? `${sign}${amount?.replace(/^0(?=\d)/, '')}${unit}` : '';
  const days = ['year', 'month', 'day'].map((word) =>
    part(new RegExp(`(-?\\d+) ${word}`).exec(text)?.[1], word.charAt(0).toUpperCase()),
  );
  const [, sign, hours, minutes, seconds] = /(-?)(\d+):(\d+):([\d.]+)/.exec(text) ?? [];
  const time = part(hours, 'H', sign) + part(minutes, 'M', sign) + part(seconds, 'S', sign);
  const period = days.join('') + (time && `T${time}`);
  return `P${period || 'T0S'}`;
}

const scalars: [type: RegExp, Scalar][] = [
  [/^BOOLEAN$/, { spell: asIs, isBare: () => true }],
  [/^U?(\w+INT|INTEGER)$|^DECIMAL/, { spell: withLeadingZero, isBare: fitsDouble }],
  [/^BIGNUM$/, { spell: asIs, isBare: (text) => text.length <= DIGITS_A_DOUBLE_KEEPS }],
  [/^(FLOAT|DOUBLE)$/, { spell: real, isBare: (text) => /\d/.test(text) }],
  [/^(DATE|TIME)/, { spell: moment, isBare: never }],
  [/^INTERVAL$/, { spell: interval, isBare: never }],
];

export const scalarOf = (type: string): Scalar =>
  scalars.find(([names]) => names.test(type))?.[1] ?? { spell: asIs, isBare: never };
