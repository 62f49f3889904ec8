/* Any query that runs can be checked, and narrowed by a filter into one that the gate passes. */
#include "protocol/narrow.h"
#include "sql-worker/checks/checks.h"
#include "sql-worker/duckdb/db.h"
#include "sql-worker/gate/gate.h"
#include "sql-worker/narrow/jobs.h"

/* The tables of examples/untidy, which the first inputs ask about. */
#define TABLES                                                                                     \
    "CREATE TABLE customers AS FROM (VALUES (1, 'Ada', 'gold', 'Norway', '0150', "                 \
    "DATE '2024-11-02', NULL), (2, 'Ben', 'basic', 'norway', '5003', DATE '2024-12-15', 1)) "      \
    "t(customer_id, name, tier, country, postcode, joined, referred_by);"                          \
    "CREATE TABLE orders AS FROM (VALUES (101, 1, TIMESTAMP '2025-03-03 09:15', 'web', "           \
    "'shipped', 5, 65), (102, NULL, TIMESTAMP '2025-03-31 14:00', 'shop', 'Shipped', 0, 30)) "     \
    "t(order_id, customer_id, placed_at, channel, status, delivery, total);"                       \
    "CREATE TABLE lines AS FROM (VALUES (1, 101, 1, 2, 12), (2, 101, 2, 1, 15)) "                  \
    "t(line_id, order_id, product_id, quantity, price);"                                           \
    "CREATE TABLE products AS FROM (VALUES (1, 'Mug', 'Kitchen', 5, '120', '12/30/2024'), "        \
    "(2, 'Bowl', 'Kitchen', 6, '8', '1/15/2025')) "                                                \
    "t(product_id, product, shelf, cost, stock, counted_on);"                                      \
    "SET threads = 1"

#define REACHES                                                                                    \
    "[{\"table\": \"orders\", \"test\": \"channel = 'web'\", \"steps\": 0}, "                      \
    "{\"table\": \"lines\", \"test\": \"order_id = 101\", \"steps\": 1, \"link\": \"order_id\"}]"

enum { BUDGET_MS = 1000 };

static json_object *tables, *reaches;

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *count, G_GNUC_UNUSED char ***arguments)
{
    static const char *const keys[][2] = {{"customers", "customer_id"},
                                          {"orders", "order_id"},
                                          {"lines", "line_id"},
                                          {"products", "product_id"}};
    g_assert(smew_db_open(NULL));
    g_auto(SmewDb) db = smew_db_connect();
    g_assert(smew_db_run(db, NULL, TABLES));
    tables = json_object_new_array();
    reaches = json_tokener_parse(REACHES);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        json_object *table = smew_json_push(tables, json_object_new_object());
        smew_json_set_text(table, "name", keys[i][0]);
        smew_json_set_text(table, "title", keys[i][0]);
        smew_json_set_text(table, "sql", keys[i][0]);
        smew_json_set(table, "columns", smew_db_columns(db, keys[i][0], NULL));
        smew_json_push_text(smew_json_set(table, "keys", json_object_new_array()), keys[i][1]);
    }
    return 0;
}

static void narrow(const char *sql)
{
    g_autoptr(GArray) conditions = g_array_new(FALSE, FALSE, sizeof(SmewCondition));
    g_array_append_vals(conditions, &(SmewCondition){"orders", "channel", FALSE, reaches}, 1);
    const SmewNarrowJob job = {sql, tables, conditions};
    g_auto(SmewNarrowed) narrowed = {0};
    g_auto(SmewLineage) lineage = {0};
    g_auto(SmewGated) verdict = {0};
    for (const SmewHandler *handler = smew_narrow_handlers; handler->kind != NULL; handler++)
        handler->run(&job, handler->kind == &smew_job_kind_narrow ? (void *)&narrowed : &lineage,
                     NULL);
    if (narrowed.sql != NULL && !smew_gate_check(narrowed.sql, SMEW_POLICY_READ, &verdict, NULL))
        g_error("%s", narrowed.sql);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *sql = g_strndup((const char *)data, size);
    g_auto(SmewDb) db = smew_db_connect();
    g_auto(SmewGated) verdict = {0};
    if (!smew_gate_check(sql, SMEW_POLICY_STRICT, &verdict, NULL))
        return 0;
    g_autofree char *relation = g_strdup_printf("(%s\n)", verdict.sql);
    g_autoptr(json_object) columns = smew_db_columns(db, relation, NULL);
    if (columns == NULL)
        return 0;
    g_autoptr(json_object) result = json_object_new_object();
    smew_json_set(result, "schema", json_object_get(columns));
    smew_json_set(result, "rows", json_object_new_array());
    g_auto(SmewChecked) checked = {0};
    smew_checks_job(&(SmewChecksJob){verdict.sql, tables, .result = result, .budget_ms = BUDGET_MS},
                    &checked, NULL);
    narrow(verdict.sql);
    return 0;
}
