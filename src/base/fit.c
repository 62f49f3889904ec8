#include "base/fit.h"

#include "base/notes.h"

enum { INFO_SHARE = 8 };

gboolean smew_fit_lists(json_object *reply, json_object *const *lists, gint64 bytes, gint64 spare)
{
    smew_notes_finish(smew_notes_of(reply));
    if (bytes == 0 || smew_json_size(reply) <= bytes)
        return FALSE;
    smew_notes_fit(smew_notes_of(reply), bytes / INFO_SHARE);
    gint64 excess = smew_json_size(reply) - bytes;
    if (excess <= 0)
        return FALSE;

    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (json_object *const *list = lists; *list != NULL; list++)
        g_array_append_vals(sizes, &(gint64){smew_json_size(*list)}, 1);
    gint64 *size = (gint64 *)sizes->data;
    gboolean is_cut = FALSE;
    for (excess += spare; excess > 0; is_cut = TRUE) {
        int largest = -1;
        for (guint i = 0; i < sizes->len; i++)
            if (smew_json_length(lists[i]) > 1 && (largest < 0 || size[i] > size[largest]))
                largest = (int)i;
        if (largest < 0)
            break;
        size_t last = smew_json_length(lists[largest]) - 1;
        gint64 freed = smew_json_size(smew_json_at(lists[largest], last)) + 1;
        json_object_array_del_idx(lists[largest], last, 1);
        size[largest] -= freed;
        excess -= freed;
    }
    return is_cut;
}

void smew_fit_results(json_object *reply, json_object *results, gint64 bytes)
{
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    g_autoptr(GPtrArray) lists = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    if (json_object_is_type(results, json_type_object))
        g_ptr_array_add(tables, results);
    SMEW_JSON_EACH (table, results)
        g_ptr_array_add(tables, table);
    for (guint i = 0; i < tables->len; i++)
        g_ptr_array_add(lists, smew_json_get(tables->pdata[i], "rows"));
    if (!smew_fit_lists(reply, (json_object **)lists->pdata, bytes, 0))
        return;
    for (guint i = 0; i < tables->len; i++) {
        gint64 count = (gint64)smew_json_length(lists->pdata[i]);
        if (count == smew_json_int(tables->pdata[i], "row_count", 0))
            continue;
        smew_json_set_int(tables->pdata[i], "row_count", count);
        smew_json_set_bool(tables->pdata[i], "truncated", TRUE);
    }
}
