/* Notes ride on every answer, so their number and length must not grow with the table. */
#include "sql-worker/read/grid/table.h"

#include "base/notes.h"
#include "base/text.h"

enum { LISTED_COLUMNS = 6, FILES_PER_KIND = 3 };

typedef struct {
    const char *code, *format;
    GPtrArray *items, *columns;
} Remark;

struct SmewRemarks {
    const SmewGridTable *table;
    GArray *list;
};

SmewRemarks *smew_remarks_new(const SmewGridTable *table)
{
    return g_memdup2(&(SmewRemarks){table, g_array_new(FALSE, FALSE, sizeof(Remark))},
                     sizeof(SmewRemarks));
}

void smew_remarks_add_detail(SmewRemarks *remarks, const char *code, const char *format,
                             const char *column, const char *detail)
{
    guint index = 0;
    while (index < remarks->list->len &&
           g_array_index(remarks->list, Remark, index).format != format)
        index++;
    if (index == remarks->list->len)
        g_array_append_vals(remarks->list,
                            &(Remark){code, format, g_ptr_array_new_with_free_func(g_free),
                                      g_ptr_array_new_with_free_func(g_free)},
                            1);
    const Remark *remark = &g_array_index(remarks->list, Remark, index);
    GPtrArray *columns = remark->columns;
    if (columns->len > 0 && strcmp(columns->pdata[columns->len - 1], column) == 0)
        return;
    g_ptr_array_add(columns, g_strdup(column));
    g_ptr_array_add(remark->items,
                    detail ? g_strdup_printf("%s (%s)", column, detail) : g_strdup(column));
}

void smew_remarks_add(SmewRemarks *remarks, const char *code, const char *format,
                      const char *column)
{
    smew_remarks_add_detail(remarks, code, format, column, NULL);
}

void smew_remarks_end(SmewRemarks *remarks)
{
    for (guint i = 0; i < remarks->list->len; i++) {
        const Remark *remark = &g_array_index(remarks->list, Remark, i);
        g_autofree char *items = smew_text_list(remark->items, LISTED_COLUMNS);
        g_autofree char *message = g_strdup_printf(remark->format, items);
        json_object *note = smew_notes_add(remarks->table->notes, remark->code, "%s: %s",
                                           remarks->table->load->name, message);
        for (guint j = 0; j < remark->columns->len; j++)
            smew_note_about(note, remark->columns->pdata[j]);
        g_ptr_array_unref(remark->columns);
        g_ptr_array_unref(remark->items);
    }
    g_array_unref(remarks->list);
    g_free(remarks);
}

void smew_grid_table_note_sections(const SmewGridTable *table)
{
    g_autoptr(json_object) counts = json_object_new_object();
    for (guint i = 0; i < table->sections->len; i++) {
        const SmewSection *section = table->sections->pdata[i];
        SMEW_JSON_EACH (note, section->notes) {
            const char *code = smew_json_text(note, "code");
            gint64 count = smew_json_int(counts, code, 0) + 1;
            smew_json_set_int(counts, code, count);
            if (count <= FILES_PER_KIND)
                smew_notes_add(table->notes, code, "%s: %s", section->where,
                               smew_json_text(note, "message"));
        }
    }
    json_object_object_foreach (counts, code, count) {
        if (json_object_get_int64(count) > FILES_PER_KIND)
            smew_notes_add(table->notes, code,
                           "%s: there are %" G_GINT64_FORMAT " more %s notes for its other "
                           "files. Query a file by its own name to see them.",
                           table->load->name, (gint64)json_object_get_int64(count) - FILES_PER_KIND,
                           code);
    }
}
