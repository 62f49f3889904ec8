// Labels that name a stretch of time, such as "Tue", "Mär 2024", "2014-W31" or "Q1 2012", and their order.

const weekdays = [
  "monday tuesday wednesday thursday friday saturday sunday",
  "montag dienstag mittwoch donnerstag freitag samstag sonntag",
  "lundi mardi mercredi jeudi vendredi samedi dimanche",
  "lunes martes miércoles jueves viernes sábado domingo",
  "lunedì martedì mercoledì giovedì venerdì sabato domenica",
  "segunda terça quarta quinta sexta sábado domingo",
  "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag",
].map((names) => names.split(" "));

const months = [
  "january february march april may june july august september october november december",
  "januar februar märz april mai juni juli august september oktober november dezember",
  "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
  "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
  "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
  "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
  "januari februari maart april mei juni juli augustus september oktober november december",
].map((names) => names.split(" "));

/** Where a label falls in time; NaN if it is not of this form. */
type Reader = (label: string) => number;

const named = (calendar: string[]): Reader => (label) => {
  const [, before, name, after] = /^(?:(\d{4})[ -])?([a-zà-ÿ]{3,})\.?(?:[ -]'?(\d{4}|\d\d))?$/.exec(label) ?? [];
  const index = name ? calendar.findIndex((full) => full.startsWith(name)) : -1;
  return index < 0 ? NaN : Number(before ?? after ?? 0) * 12 + index;
};

const numbered = (form: RegExp): Reader => (label) => {
  const parts = form.exec(label)?.groups;
  return parts ? Number(parts.year ?? 0) * 1e4 + Number(parts.part ?? 0) * 100 + Number(parts.rest ?? 0) : NaN;
};

const year = "(?<year>(?:1[89]|2[01])\\d\\d)";
const shortYear = "(?<year>\\d\\d)";
const part = "(?<part>[0-4]?\\d|5[0-3])";
const month = "(?<part>0[1-9]|1[0-2])";
const numberedForms = [
  `(?:[a-z]{2} ?)?${year}\\D{1,10}${part}\\D?`,
  `\\D{0,10}${part}\\D{1,12}${year}`,
  `(?:fy ?)?${year}(?:[-/–](?:\\d\\d|\\d{4})|年)?`,
  `${year}${month}(?<rest>[0-3]\\d)?`,
  `${year}[/.]${month}[/.](?<rest>[0-3]\\d)`,
  `[qhw]${part}[ '/-]+(?:fy)?${shortYear}`,
  `(?:fy ?)?${shortYear}[ -]?[qhw]${part}`,
  `fy ?${shortYear}`,
  `(?:q|k?w|wk|week) ?${part}`,
  "(?<part>[0-2]?\\d):(?<rest>[0-5]\\d)(?::00)?",
].map((form) => numbered(new RegExp(`^${form}$`)));

const namedForms = [...weekdays, ...months].map(named);

/** Each label's place in time, if all are periods of one form. */
export function placesInTime(values: unknown[]): number[] | undefined {
  if (values.length === 0) return undefined;
  const label = (value: unknown) => String(value).trim().toLowerCase();
  const readsAll = (read: Reader) => values.every((value) => !Number.isNaN(read(label(value))));
  // In "5 March 2024" the letters count too, so numbered periods must agree in all but their digits.
  const frame = (value: unknown) => label(value).replace(/\d+/g, "#");
  const agree = () => values.every((value) => frame(value) === frame(values[0]));
  const reader = namedForms.find(readsAll) ?? numberedForms.find((read) => readsAll(read) && agree());
  return reader && values.map((value) => reader(label(value)));
}

/** Different periods in time order. A whole week or year may start where the query starts it. */
export function periodOrder(values: unknown[]): unknown[] | undefined {
  const places = placesInTime(values);
  if (!places) return undefined;
  const follows = (cycle: number) => places.every((at, i) => !i || at === ((places[i - 1] as number) + 1) % cycle);
  if (values.length > 3 && (follows(7) || follows(12))) return values;
  const placed = values.map((value, i) => ({ value, at: places[i] as number }));
  return placed.sort((a, b) => a.at - b.at).map(({ value }) => value);
}

export const areWeekdays = (values: unknown[]): boolean =>
  weekdays.some((calendar) => values.every((value) => named(calendar)(String(value).toLowerCase()) < 7));
