/* Whatever the gate passes as a SELECT is one statement to the engine, and passes again as the text
 * that will run. What the strict policy passes, the read policy passes too. */
#include "sql-worker/gate/gate.h"

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv)
{
    g_assert(smew_db_open(NULL));
    return 0;
}

static idx_t count_statements(SmewDb db, const char *sql)
{
    duckdb_extracted_statements statements = NULL;
    idx_t count = duckdb_extract_statements(db, sql, &statements);
    duckdb_destroy_extracted(&statements);
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *sql = g_strndup((const char *)data, size);
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(json_object) verdict = smew_gate_check(db, sql, "what-if", NULL);
    g_autoptr(json_object) strict = smew_gate_check(db, sql, "strict", NULL);
    g_assert(strict == NULL || verdict != NULL);
    if (verdict == NULL || smew_json_is(verdict, "statement", "change"))
        return 0;
    const char *passed = smew_json_text(verdict, "sql");
    g_autoptr(json_object) again = smew_gate_check(db, passed, "read", NULL);
    g_assert(json_object_equal(smew_json_get(verdict, "tables"), smew_json_get(again, "tables")));
    /* The engine makes two of a PIVOT that finds its own values. */
    if (smew_json_is(verdict, "statement", "select"))
        g_assert(count_statements(db, passed) == 1);
    return 0;
}
