/* What is written for a server has no comment, and nothing that is quoted in an unusual way. */
#include "base/words.h"
#include "sql-worker/duckdb/db.h"
#include "sql-worker/remote/jobs.h"
#include <stdint.h>

static const char tables_text[] =
    "[{\"database\":\"\",\"schema\":\"\",\"name\":\"t\",\"sql\":\"\\\"s\\\".\\\"t\\\"\","
    "\"columns\":["
    "{\"name\":\"a\",\"type\":\"INTEGER\",\"declared\":\"integer\"},"
    "{\"name\":\"b\",\"type\":\"VARCHAR\",\"declared\":\"text\"},"
    "{\"name\":\"d\",\"type\":\"DATE\",\"declared\":\"date\"}]},"
    "{\"database\":\"\",\"schema\":\"\",\"name\":\"u\",\"sql\":\"u\"}]";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static json_object *tables;
    if (tables == NULL && smew_db_open(NULL))
        tables = smew_json_parse(tables_text, -1, 8, NULL);
    g_autofree char *sql = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    const SmewTablesJob job = {sql, tables};
    g_auto(SmewNeeds) needs = {0};
    g_auto(SmewRendered) rendered = {0};
    smew_needs_job(&job, &needs, NULL);
    if (!smew_server_sql_job(&job, &rendered, NULL))
        return 0;
    g_autoptr(GArray) words = smew_words_cut(rendered.sql);
    const char *gap = rendered.sql;
    for (const SmewWord *word = (SmewWord *)words->data; word->depth >= 0; gap = word++->end)
        g_assert(gap + strspn(gap, " \n") == word->start && !strchr("$`;", *word->start));
    return 0;
}
