// Whether a model's later query takes the place of one that was warned about.
import { isNumberType } from "../../shared/chart/table";
import type { Answer } from "../server";
import { warningsOf } from "../ui/notices";

const wordsOf = (sql: string) => new Set(sql.toLowerCase().match(/[\p{L}\p{N}_]+/gu));

/** Its keys by name, and its figures by name or not at all. */
const shapeOf = ({ result }: Answer, namesFigures: boolean) =>
  JSON.stringify(result.schema.map(({ name, type }) => (namesFigures || !isNumberType(type) ? name : "")));

/** It gives the same columns, from much the same SQL if its figures were renamed, without some warning of the earlier. */
export function mends(later: Answer, earlier: Answer): boolean {
  const [before, after] = [wordsOf(earlier.sql), wordsOf(later.sql)];
  const isAlike = [...before].filter((word) => after.has(word)).length >= 0.7 * before.size;
  const isSameShape = shapeOf(later, true) === shapeOf(earlier, true) || (isAlike && shapeOf(later, false) === shapeOf(earlier, false));
  return isSameShape && warningsOf(earlier.notes).some(({ code }) => !later.notes.some((note) => note.code === code));
}
