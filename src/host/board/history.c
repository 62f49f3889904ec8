#include "host/board/history.h"

#include "host/board/board.h"
#include "host/board/records.h"

#define KIND "history"

enum { MAX_ENTRIES = 500, MAX_SQL_BYTES = 64 << 10 };

static gboolean put_entry(SmewState *state, gpointer entry, GError **error)
{
    static const char *const few_members[] = {"failed", NULL};
    g_autofree char *id =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, smew_json_text(entry, "sql"), -1);
    g_autoptr(json_object) all = smew_state_put(state, KIND, id, entry, error)
                                     ? smew_state_list(state, KIND, few_members, error)
                                     : NULL;
    for (size_t i = 0; i + MAX_ENTRIES < smew_json_length(all); i++)
        if (!smew_state_remove(state, KIND, smew_json_text(smew_json_at(all, i), "id"), error))
            return FALSE;
    return all != NULL;
}

void smew_history_add(SmewState *state, const char *sql, gboolean failed)
{
    g_autoptr(json_object) entry = json_object_new_object();
    g_autoptr(GError) unkept = NULL;
    smew_json_set_text(entry, "sql", sql);
    smew_json_set_bool(entry, "failed", failed);
    if (strlen(sql) <= MAX_SQL_BYTES)
        smew_state_transact(state, put_entry, entry, &unkept);
}

json_object *smew_board_history(const SmewVisit *visit, GError **error)
{
    return smew_record_list(visit->call->state, KIND, error);
}

static gboolean remove_entries(SmewState *state, G_GNUC_UNUSED gpointer data, GError **error)
{
    return smew_record_remove_all(state, KIND, error);
}

json_object *smew_board_clear_history(const SmewVisit *visit, GError **error)
{
    return smew_state_transact(visit->call->state, remove_entries, NULL, error)
               ? json_object_new_object()
               : NULL;
}
