/* Whatever the gate passes as a SELECT is one statement to the engine, and passes again as the text
 * that will run. What the strict policy passes, the read policy passes too. */
#include "sql-worker/duckdb/db.h"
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
    g_auto(SmewGated) verdict = {0}, strict = {0}, again = {0};
    gboolean passes = smew_gate_check(sql, SMEW_POLICY_WHAT_IF, &verdict, NULL);
    g_assert(passes || !smew_gate_check(sql, SMEW_POLICY_STRICT, &strict, NULL));
    if (!passes || verdict.statement == SMEW_STATEMENT_CHANGE)
        return 0;
    g_assert(smew_gate_check(verdict.sql, SMEW_POLICY_READ, &again, NULL));
    g_assert(json_object_equal(verdict.tables, again.tables));
    /* The engine makes two of a PIVOT that finds its own values. */
    if (verdict.statement == SMEW_STATEMENT_SELECT)
        g_assert(count_statements(db, verdict.sql) == 1);
    return 0;
}
