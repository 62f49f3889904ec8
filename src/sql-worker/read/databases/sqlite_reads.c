/* SQLite is asked twice. Its authorizer names views, and the tables that a search index reads for
 * itself. It misses a table that is only joined with USING, which the compiled program shows. */
#include "sql-worker/read/databases/sqlite_reads.h"

#include "base/text.h"
#include "sql-worker/read/databases/sqlite_file.h"

enum { OPCODE = 1, ROOT_PAGE = 3, DATABASE = 4 }; /* columns of EXPLAIN */

typedef struct {
    sqlite3 *handle;
    GHashTable *parts;  /* by name in lower case */
    GHashTable *owners; /* the table of each root page */
    GHashTable *direct; /* for a name in lower case, the set of those that it reads */
} Trace;

static GHashTable *new_names(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void add_name(GHashTable *names, const char *name)
{
    if (name != NULL)
        g_hash_table_add(names, g_ascii_strdown(name, -1));
}

static GHashTable *reads_of(Trace *trace, const char *name)
{
    char *key = g_ascii_strdown(name, -1);
    GHashTable *names = new_names();
    g_hash_table_replace(trace->direct, key, names);
    return names;
}

static int record(void *names, int action, const char *table, G_GNUC_UNUSED const char *column,
                  G_GNUC_UNUSED const char *database, const char *view)
{
    /* A virtual table looks into the schema and the statistics as it connects, outside any view. */
    if (action == SQLITE_READ && (view != NULL || !g_str_has_prefix(table, "sqlite_")))
        add_name(names, table);
    add_name(names, view);
    return SQLITE_OK;
}

static void trace_view(Trace *trace, const char *name)
{
    GHashTable *names = reads_of(trace, name);
    g_autofree char *quoted = smew_sql_name(name);
    g_autofree char *sql = g_strconcat("EXPLAIN SELECT * FROM main.", quoted, NULL);
    sqlite3_set_authorizer(trace->handle, record, names);
    g_autoptr(sqlite3_stmt) program = smew_sqlite_prepare(trace->handle, sql);
    while (sqlite3_step(program) == SQLITE_ROW) {
        const char *opcode = smew_sqlite_text(program, OPCODE);
        gpointer page = GINT_TO_POINTER(sqlite3_column_int(program, ROOT_PAGE));
        if ((g_str_equal(opcode, "OpenRead") || g_str_equal(opcode, "ReopenIdx")) &&
            sqlite3_column_int(program, DATABASE) == 0)
            add_name(names, g_hash_table_lookup(trace->owners, page));
    }
    sqlite3_set_authorizer(trace->handle, NULL, NULL);
}

/* It prepares its own statements only once it is read. */
static void trace_virtual(Trace *trace, const char *name)
{
    g_autofree char *quoted = smew_sql_name(name);
    g_autofree char *sql = g_strdup_printf("SELECT * FROM main.%s LIMIT 1", quoted);
    sqlite3_set_authorizer(trace->handle, record, reads_of(trace, name));
    sqlite3_exec(trace->handle, sql, NULL, NULL, NULL);
    sqlite3_set_authorizer(trace->handle, NULL, NULL);
}

/* NAME_content and the like hold the rows of the virtual table NAME. */
static void trace_shadows(Trace *trace)
{
    g_autoptr(sqlite3_stmt) rows = smew_sqlite_prepare(
        trace->handle, "SELECT name FROM pragma_table_list WHERE type = 'shadow'");
    while (sqlite3_step(rows) == SQLITE_ROW) {
        const char *name = smew_sqlite_text(rows, 0), *last = strrchr(name, '_');
        g_autofree char *owner = g_strndup(name, last ? last - name : 0);
        add_name(reads_of(trace, name), owner);
    }
}

static void trace_schema(Trace *trace)
{
    g_autoptr(GPtrArray) views = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) virtuals = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(sqlite3_stmt) rows = smew_sqlite_prepare(
        trace->handle,
        "SELECT tbl_name, rootpage, type FROM main.sqlite_schema WHERE type <> 'trigger'");
    while (sqlite3_step(rows) == SQLITE_ROW) {
        char *table = g_strdup(smew_sqlite_text(rows, 0));
        int page = sqlite3_column_int(rows, 1);
        if (page != 0)
            g_hash_table_insert(trace->owners, GINT_TO_POINTER(page), table);
        else
            g_ptr_array_add(g_str_equal(smew_sqlite_text(rows, 2), "view") ? views : virtuals,
                            table);
    }
    for (guint i = 0; i < virtuals->len; i++)
        trace_virtual(trace, virtuals->pdata[i]);
    for (guint i = 0; i < views->len; i++)
        trace_view(trace, views->pdata[i]);
    if (virtuals->len > 0)
        trace_shadows(trace);
}

/* These hold samples, counts or definitions of every table. */
static gboolean tells_of_all(const char *name)
{
    return g_str_has_prefix(name, "sqlite_") || g_str_has_prefix(name, "pragma_") ||
           g_str_equal(name, "dbstat");
}

static void list_reads(const Trace *trace, const char *start, json_object *part)
{
    g_autoptr(GHashTable) reached = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (gpointer)start);
    gboolean all = FALSE;
    GHashTableIter each;
    while (pending->len > 0) {
        char *name = g_ptr_array_steal_index_fast(pending, pending->len - 1);
        GHashTable *further = g_hash_table_lookup(trace->direct, name);
        all |= tells_of_all(name) && !g_hash_table_contains(trace->parts, name);
        if (!g_hash_table_add(reached, name) || further == NULL)
            continue;
        g_hash_table_iter_init(&each, further);
        for (gpointer next; g_hash_table_iter_next(&each, &next, NULL);)
            g_ptr_array_add(pending, next);
    }
    json_object *reads = smew_json_set(part, "reads", json_object_new_array());
    g_hash_table_iter_init(&each, all ? trace->parts : reached);
    for (gpointer name; g_hash_table_iter_next(&each, &name, NULL);) {
        json_object *other = g_hash_table_lookup(trace->parts, name);
        if (other != NULL && other != part)
            smew_json_push_text(reads, smew_json_text(other, "name"));
    }
}

void smew_sqlite_trace_reads(sqlite3 *handle, json_object *parts)
{
    g_autoptr(GHashTable) by_name = new_names();
    g_autoptr(GHashTable) owners = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) direct =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    Trace trace = {handle, by_name, owners, direct};
    SMEW_JSON_EACH (part, parts)
        g_hash_table_insert(by_name, g_ascii_strdown(smew_json_text(part, "name"), -1), part);
    trace_schema(&trace);
    SMEW_JSON_EACH (part, parts) {
        g_autofree char *name = g_ascii_strdown(smew_json_text(part, "name"), -1);
        if (g_hash_table_contains(direct, name))
            list_reads(&trace, name, part);
    }
}
