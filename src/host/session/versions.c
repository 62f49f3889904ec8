/* versions.c: which version of each table a call reads. A view's or step's follows from its SQL and
 * from the versions of what it reads. */
#include "host/cache/cache.h"
#include "host/session/delta.h"
#include "host/session/mounted.h"
#include "host/session/snapshot.h"
#include "os/files.h"
#include "os/zone.h"

void smew_mounted_free(SmewMounted *mounted)
{
    smew_opened_free(mounted->opened);
    smew_table_free(mounted->live);
    smew_fd_close(mounted->snapshot);
    smew_fd_close(mounted->earlier);
    json_object_put(mounted->facts);
    g_free(mounted->target);
    g_free(mounted->lineage);
    g_free(mounted->version);
    g_free(mounted);
}

/* `live` gets what the result borrows, if that is not `table` itself. */
static SmewOpened *open_table(const SmewAccess *access, const GPtrArray *earlier,
                              const SmewTable *table, SmewTable **live, GError **error)
{
    if (!smew_table_admit(table, error))
        return NULL;
    if (g_str_equal(table->kind, "delta") && !(*live = smew_delta_live(access, table, error)))
        return NULL;
    return smew_opened_among(earlier, access->fence, *live ? *live : table, error);
}

char *smew_table_version(SmewTables *tables, const SmewTable *table)
{
    g_autoptr(SmewTable) live = NULL;
    g_autoptr(SmewOpened) opened =
        table->origin == SMEW_ORIGIN_FILES
            ? open_table(smew_tables_access(tables), NULL, table, &live, NULL)
            : NULL;
    return opened ? g_strdup(opened->version) : NULL;
}

/* What a result depends on, besides its SQL and its tables. */
static GString *circumstances(const SmewSettings *settings)
{
    GString *text = g_string_new(smew_opened_program());
    g_autofree char *zone = smew_zone_describe(settings->timezone);
    g_string_append_printf(text, " %s\n", zone);
    return text;
}

/* A step is computed once for each version, so one that reads the clock has none. */
static void find_query_version(const SmewSession *session, SmewMounted *query)
{
    const SmewTable *table = query->table;
    g_autoptr(GString) lineage = g_string_new(query->target);
    g_autoptr(GString) version = circumstances(session->access.settings);
    g_string_append_printf(version, "%d %ld %s", table->origin, table->made_at, table->view_sql);
    gboolean is_known = TRUE;
    query->reads_clock = table->reads_clock;
    SMEW_EACH_MOUNTED (input, session) {
        if (input == query || (table->reads && !g_ptr_array_find(table->reads, input->table, NULL)))
            continue;
        g_string_append_printf(lineage, "\n%s", input->lineage);
        g_string_append_printf(version, "\n%s %s", input->target,
                               input->version ? input->version : "");
        is_known &= input->version != NULL;
        query->reads_clock |= input->reads_clock;
    }
    g_autofree char *place = smew_cache_place(NULL), *reading = smew_cache_digest(lineage->str);
    g_autofree char *digest = smew_cache_digest(version->str);
    query->lineage = g_strjoin("-", place, reading, NULL);
    if (is_known && !(query->reads_clock && smew_mounted_is_computed(query)))
        query->version = g_strjoin("-", query->lineage, digest, NULL);
}

static gboolean find_file_version(const SmewSession *session, SmewMounted *one, GPtrArray *earlier,
                                  GError **error)
{
    one->opened = open_table(&session->access, earlier, one->table, &one->live, error);
    if (one->opened == NULL)
        return FALSE;
    g_ptr_array_add(earlier, one->opened);
    one->lineage = g_strdup(one->opened->lineage);
    one->version = g_strdup(one->opened->version);
    return TRUE;
}

gboolean smew_session_find_versions(SmewSession *session, GError **error)
{
    g_autoptr(GPtrArray) opened = g_ptr_array_new();
    g_autoptr(GString) versions = circumstances(session->access.settings);
    GHashTable *far = session->options.brought;
    gboolean is_known = far == NULL;
    for (guint i = 0; i < session->wanted->len; i++) {
        const SmewTable *table = session->wanted->pdata[i];
        gpointer brought = NULL;
        if (far && g_hash_table_lookup_extended(far, table, NULL, &brought) && brought == NULL)
            continue;
        if (brought == NULL && (table->origin == SMEW_ORIGIN_CONNECTION || table->needs_server))
            return smew_fail(error, SMEW_ERROR_QUERY_REFUSED, "Only its server can give %s.",
                             table->name);
        SmewMounted *one = g_new(SmewMounted, 1);
        *one = (SmewMounted){table, .target = smew_table_sql(table), .snapshot = -1, .earlier = -1};
        g_ptr_array_add(session->mounted, one);
        if ((one->brought = brought) != NULL)
            one->lineage = g_strdup("brought");
        else if (table->view_sql != NULL)
            find_query_version(session, one);
        else if (!find_file_version(session, one, opened, error))
            return FALSE;
        smew_snapshot_open(session, one);
        g_string_append_printf(versions, "%s %s\n", one->target, one->version ? one->version : "");
        is_known &= one->version != NULL;
    }
    session->version = is_known ? smew_cache_digest(versions->str) : NULL;
    return TRUE;
}
