/* From JSON text to rows: where they lie, what nested values become, and what is at fault. */
#include "worker/support/text_cases.h"

static const TextCase cases[] = {
    {"keys in any order and spelling",
     "[{\"a\": \"x\", \"b\": 1}, {\"b\" : 2, \"\\u0061\":\"y\"},\n]",
     "a VARCHAR, b BIGINT = x|1 / y|2"},
    {"a comma after each line", "{\"a\":\"x\",\"b\":1},\n{\"a\":\"y\",\"b\":2},\n",
     "a VARCHAR, b BIGINT = x|1 / y|2"},
    {"null among records", "[null, {\"a\":1}, {}]", "a BIGINT = NULL / 1 / NULL"},
    {"escapes", "[{\"s\":\"\\\"\\\\\\/\\t\\u00e9\\ud83d\\ude00 \\ud83d!\"}]",
     "s VARCHAR = \"\\/\té😀 �!"},
    {"brackets in strings", "[{\"s\":\"}\\\\\"},{\"s\":\"\\\"]{\"}]", "s VARCHAR = }\\ / \"]{"},
    {"strings stay text", "[{\"n\":\"12.5\",\"d\":\"N/A\"},{\"n\":\"7\",\"d\":\"2025-01-31\"}]",
     "n VARCHAR, d DATE = 12.5|NULL / 7|2025-01-31 # missing_values"},
    {"keys that SQL cannot tell apart", "[{\"n\":1,\"N\":2,\"\":3}]",
     "n BIGINT, N_1 BIGINT, C2 BIGINT = 1|2|3"},
    {"values that are no records", "[1, 2, null]", "json BIGINT = 1 / 2 / NULL"},
    {"rows of several kinds", "[{\"a\":1}, 2, \"x\"]", "json VARCHAR = {\"a\":1} / 2 / x"},
    {"no rows", "[ ]", "json VARCHAR"},
    {"a last line that is being written",
     "{\"a\":\"x\",\"b\":1}\n{\"a\":\"y\",\"b\":2}\n{\"a\":\"z\",\"b",
     "a VARCHAR, b BIGINT = x|1 / y|2 # last_row_cut"},

    {"arrays under a header", "[[\"a\",\"b\"],[\"x\",1],[\"y\",\"2\"]]",
     "a VARCHAR, b BIGINT = x|1 / y|2"},
    {"a number's point is its decimal mark", "[[\"a\",\"b\"],[68.351,\"2,5\"],[850,\"3,5\"]]",
     "a DECIMAL(24,6), b DECIMAL(24,6) = 68.351|2.5 / 850.0|3.5"},
    {"an array on each line", "[\"a\",\"b\"]\n[\"x\",1]\n[\"y\",2]\n",
     "a VARCHAR, b BIGINT = x|1 / y|2"},
    {"arrays with no header", "[[1,2],[3]]",
     "column_1 BIGINT, column_2 BIGINT = 1|2 / 3|NULL # no_header"},
    {"arrays in a wrapper", "{\"range\":\"A1:B3\",\"values\":[[\"a\",\"b\"],[\"x\",1],[\"y\",2]]}",
     "a VARCHAR, b BIGINT = x|1 / y|2 # json_wrapper"},
    {"records beside small arrays",
     "{\"tags\":[\"p\",\"q\"],\"box\":[[0,1]],\"items\":[{\"a\":\"x\",\"b\":1},{\"a\":\"y\",\"b\":"
     "2}]}",
     "a VARCHAR, b BIGINT = x|1 / y|2 # json_wrapper"},
    {"arrays beside their names",
     "{\"columns\":[\"a\",\"b\"],\"index\":[0,1],\"data\":[[\"x\",1],[\"y\",2]]}",
     "a VARCHAR, b BIGINT = x|1 / y|2 # json_wrapper"},
    {"arrays beside described columns",
     "{\"rows\":[[\"x\",1],[\"y\",2]],\"meta\":{\"cols\":[{\"name\":\"a\"},{\"name\":\"b\"}]}}",
     "a VARCHAR, b BIGINT = x|1 / y|2 # json_wrapper"},

    {"objects are structs", "[{\"o\":{\"n\":1,\"at\":\"2025-01-31\"}},{\"o\":{\"l\":[true]}},{}]",
     "o STRUCT(n BIGINT, at DATE, l BOOLEAN[]) = {\"n\":1,\"at\":\"2025-01-31\",\"l\":null} / "
     "{\"n\":null,\"at\":null,\"l\":[true]} / NULL"},
    {"nested times keep their zones",
     "[{\"l\":[\"2025-01-31T09:00:00+02:00\", \"2025-01-31T09:00:00.5Z\"]}]",
     "l TIMESTAMP WITH TIME ZONE[] = "
     "[\"2025-01-31T07:00:00+00:00\",\"2025-01-31T09:00:00.5+00:00\"]"},
    {"odd keys make a map", "[{\"o\":{\"k\":1,\"K\":2}}]",
     "o MAP(VARCHAR, BIGINT) = {\"k\":1,\"K\":2}"},
    {"mixed items stay JSON", "[{\"l\":[1,\"x\"]}]", "l JSON[] = [\"1\",\"\\\"x\\\"\"]"},
    {"a long nested id keeps its digits", "[{\"l\":[123456789012345678901234567890, 1]}]",
     "l VARCHAR[] = [\"123456789012345678901234567890\",\"1\"]"},
    {"nested values agree across files", "[{\"o\":{\"a\":1}}]\f[{\"o\":{\"b\":\"x\"}}]",
     "o STRUCT(a BIGINT, b VARCHAR), source_file VARCHAR = {\"a\":1,\"b\":null}|a.csv / "
     "{\"a\":null,\"b\":\"x\"}|b.csv"},

    {"a bare key", "{\"a\":1}\n{a: 2}\n",
     "source/unreadable: a.csv: It is not valid JSON at line 2, column 2 (`a: 2}`): a key needs "
     "double quotes."},
    {"a missing comma", "[{\"é\":1 \"b\":2}]",
     "source/unreadable: a.csv: It is not valid JSON at line 1, column 9 (`\"b\":2}]`): a comma or "
     "a closing bracket is missing."},
    {"a comment", "[\n// first\n{\"a\":1}]",
     "source/unreadable: a.csv: It is not valid JSON at line 2, column 1 (`// first`): JSON has no "
     "comments."},
    {"a key twice", "[{\"a\":1,\"a\":2}]",
     "source/unreadable: a.csv: It is not valid JSON at line 1, column 9 (`\"a\":2}]`): one object "
     "has this key twice."},
    {"a nested key twice", "[{\"o\":{\"a\":1,\"a\":2}}]",
     "source/unreadable: a.csv: It is not valid JSON at line 1, column 14"},
    {"an open string", "{\"a\":\"x\n{\"a\":\"y\"}\n",
     "source/unreadable: a.csv: It is not valid JSON at line 1, column 8: a string is not closed "
     "on its line."},
    {"an array that is cut short", "[{\"a\":1},\n{\"a\":2}",
     "source/unreadable: a.csv: It is not valid JSON at line 2, column 8: it ends before its "
     "brackets close"},
    {"an array that is cut after a list", "[{\"a\":[1]",
     "source/unreadable: a.csv: It is not valid JSON at line 1, column 10: it ends before its "
     "brackets close"},
    {"a wrapper that is cut short", "{\"items\":[\n{\"a\":1},\n{\"a\":",
     "source/unreadable: a.csv: It is not valid JSON at line 3, column 6: it ends before"},
    {"a zero before a number", "[{\"zip\":007}]",
     "source/unreadable: a.csv: It is not valid JSON at line 1, column 9"},
    {"separated text", "a,b\n1,2\n",
     "source/unreadable: a.csv: It is not valid JSON at line 1, column 1"},
    {"nothing", " \n", "source/unreadable: a.csv: It holds no JSON"},
};

int main(void)
{
    text_case_kind = "json";
    return run_text_cases(cases, G_N_ELEMENTS(cases));
}
