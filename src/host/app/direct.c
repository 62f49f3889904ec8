#include "host/app/direct.h"

#include "base/words.h"
#include "host/cache/cache.h"
#include "host/catalog/servers/connection.h"
#include "host/chart/chart.h"
#include "host/pages/pages.h"
#include "host/query/repeat.h"
#include "host/query/script.h"
#include "host/schema/survey.h"
#include "host/tools/data_chart.h"

enum { PNG_SCALE = 2 }; /* for a screen of high density */

typedef struct {
    SmewCall *call;
    const SmewAnswering *how;
    guint answered;
} Answerer;

/* `sql`, with the last query inside it if it reads that. Owned. */
static char *with_last(const char *sql, const GString *last)
{
    g_autoptr(GArray) words = smew_words_cut(sql);
    for (guint i = 1; last != NULL && last->len > 0 && i < words->len; i++) {
        const SmewWord *word = &g_array_index(words, SmewWord, i);
        if (smew_word_is(word, " _ ") &&
            smew_word_is(word - 1, " from join , pivot unpivot summarize describe "))
            return g_strdup_printf("WITH _ AS (%s\n) SELECT * FROM (%s\n) AS next", last->str, sql);
    }
    return g_strdup(sql);
}

static gboolean answer(SmewTables *tables, const char *typed, gpointer data, GError **error)
{
    Answerer *answerer = data;
    const SmewAnswering *how = answerer->how;
    g_autofree char *sql = with_last(typed, how->last);
    const SmewAsking asking = {{.no_time_limit = !answerer->call->access.settings->timeout_is_set},
                               {.rows = how->table_rows, .counted = TRUE},
                               how->format,
                               how->sink,
                               how->begin,
                               answerer->answered++};
    g_autoptr(json_object) reply =
        smew_query_or_repeat(answerer->call, tables, sql, &asking, error);
    if (reply == NULL)
        return FALSE;
    how->end(reply);
    if (how->last != NULL)
        g_string_assign(how->last, sql);
    return TRUE;
}

gboolean smew_direct_answer(SmewCall *call, const char *script, const SmewAnswering *how,
                            GError **error)
{
    return smew_script_run(
        call, script, &(SmewScript){how->span, answer, &(Answerer){call, how, 0}, NULL}, error);
}

GBytes *smew_direct_chart(SmewCall *call, const SmewChartOrder *order, json_object *notes,
                          GError **error)
{
    g_autoptr(json_object) bound =
        smew_data_chart_spec(call, order->sql, order->spec, order->title, error);
    const char *code = smew_json_text(bound, "code");
    /* Drawn for every format, so that no file holds a chart that fails. */
    g_autoptr(json_object) drawn =
        code ? smew_chart_draw(&call->access, code, g_strcmp0(order->theme, "dark") == 0, error)
             : NULL;
    if (drawn == NULL)
        return NULL;
    smew_notes_merge(notes, smew_json_get(bound, "notes"));
    smew_notes_merge(notes, smew_json_get(drawn, "notes"));
    const char *svg = smew_json_text(drawn, "svg");
    if (order->picture == SMEW_PICTURE_PNG)
        return smew_chart_png(&call->access, svg, PNG_SCALE, error);
    char *text = order->picture == SMEW_PICTURE_SVG    ? g_strdup(svg)
                 : order->picture == SMEW_PICTURE_HTML ? smew_chart_page(code, order->theme)
                                                       : g_strconcat(code, "\n", NULL);
    return g_bytes_new_take(text, strlen(text));
}

json_object *smew_direct_tables(SmewCall *call, GError **error)
{
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    if (tables == NULL)
        return NULL;
    json_object *listing = json_object_new_object();
    json_object *entries = smew_json_set(listing, "tables", json_object_new_array());
    const GPtrArray *listed = smew_tables_list(tables);
    for (guint i = 0; i < listed->len; i++) {
        json_object *entry = smew_json_push(entries, json_object_new_object());
        smew_json_set_text(entry, "name", ((SmewTable *)listed->pdata[i])->name);
        smew_json_set_text(entry, "kind", ((SmewTable *)listed->pdata[i])->kind);
    }
    if (listed->len == 0)
        smew_notes_merge(smew_notes_of(listing), smew_tables_notes(tables));
    smew_tables_note_missing(tables, smew_notes_of(listing));
    smew_json_set_bool(listing, "all_readable", smew_tables_unreadable(tables) == NULL);
    return listing;
}

gboolean smew_direct_is_granted(SmewCall *call, const char *real)
{
    return smew_fence_covers(call->access.fence, real);
}

json_object *smew_direct_adopt(SmewCall *call, gboolean move, GError **error)
{
    g_autoptr(json_object) counts = smew_state_adoptable(call->state, error);
    gboolean has_any = counts != NULL && json_object_object_length(counts) > 0;
    return move && has_any && !smew_state_adopt(call->state, error) ? NULL
                                                                    : g_steal_pointer(&counts);
}

json_object *smew_direct_columns(SmewCall *call, const char *table)
{
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, NULL);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_ptr_array_add(wanted, tables ? smew_tables_find(tables, table, NULL) : NULL);
    g_autoptr(GPtrArray) surveys =
        wanted->pdata[0] ? smew_survey_tables(tables, wanted, NULL) : NULL;
    return surveys ? json_object_get(smew_survey_columns(surveys->pdata[0])) : NULL;
}

json_object *smew_direct_about(SmewCall *call, GError **error)
{
    g_auto(SmewAbout) about = {0};
    return smew_engine_ask(call->access.engine, SMEW_SQL_PROGRAM, call->access.settings,
                           &(SmewRequest){.job = smew_job_about(NULL, &about)}, error)
               ? smew_message_pack(&SmewAbout_layout, &about, NULL)
               : NULL;
}

json_object *smew_direct_connections(SmewCall *call)
{
    json_object *list = json_object_new_array();
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, NULL);
    const GPtrArray *connections = tables ? smew_tables_connections(tables) : NULL;
    for (guint i = 0; connections != NULL && i < connections->len; i++) {
        SmewConnection *connection = connections->pdata[i];
        g_auto(SmewServer) server = {0};
        g_autoptr(GError) why = NULL;
        gboolean works = smew_connection_try(connection, &call->access, &server, &why);
        const GPtrArray *listed = works ? smew_tables_list(tables) : NULL;
        guint count = 0;
        for (guint j = 0; listed != NULL && j < listed->len; j++)
            count += ((SmewTable *)listed->pdata[j])->connection == connection;
        const GError *failure = why ? why : connection->failure;
        g_autofree char *line =
            failure ? g_strdup(failure->message)
                    : g_strdup_printf("%s: %s %s, %s, %u table%s", connection->address->shown,
                                      connection->address->engine->title, server.version,
                                      server.is_encrypted ? "encrypted" : "not encrypted", count,
                                      count == 1 ? "" : "s");
        json_object *entry = smew_json_push(list, json_object_new_object());
        smew_json_set_text(entry, "line", line);
        smew_json_set_bool(entry, "works", failure == NULL);
    }
    return list;
}

void smew_direct_cache(SmewCall *call, gboolean clear, gint64 *snapshots, gint64 *bytes)
{
    if (clear)
        smew_cache_evict(call->access.settings->cache_dir, 0);
    SmewCacheSize size = smew_cache_measure(call->access.settings->cache_dir);
    *snapshots = size.snapshots;
    *bytes = size.bytes;
}
