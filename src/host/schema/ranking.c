#include "host/schema/ranking.h"

#include "base/text.h"
#include <sys/stat.h>

enum { MOST_KIN = 50, SHORTEST_STEM = 3, ENDING_BYTES = 2 };

typedef struct {
    SmewTable *table;
    gint64 bytes;
} Sized;

static gint64 bytes_of(const SmewTable *table)
{
    gint64 bytes = table->view_sql ? G_MAXINT64 : 0;
    struct stat status;
    for (guint i = 0; i < table->files->len; i++)
        if (stat(((SmewTableFile *)table->files->pdata[i])->path, &status) == 0)
            bytes += status.st_size;
    return bytes;
}

static int largest_first(gconstpointer a, gconstpointer b)
{
    gint64 left = ((const Sized *)a)->bytes, right = ((const Sized *)b)->bytes;
    return (left < right) - (left > right);
}

GPtrArray *smew_rank_by_size(SmewTables *tables)
{
    const GPtrArray *listed = smew_tables_list(tables);
    g_autoptr(GArray) sized = g_array_new(FALSE, FALSE, sizeof(Sized));
    for (guint i = 0; i < listed->len; i++)
        g_array_append_vals(sized, &(Sized){listed->pdata[i], bytes_of(listed->pdata[i])}, 1);
    g_array_sort(sized, largest_first);
    GPtrArray *ranked = g_ptr_array_new();
    for (guint i = 0; i < sized->len; i++)
        g_ptr_array_add(ranked, g_array_index(sized, Sized, i).table);
    return ranked;
}

/* Without its ending, which a plural changes. */
static gboolean is_named_in(const SmewTable *table, const char *columns)
{
    g_autofree char *stem = smew_text_identifier(table->part ? table->part : table->name);
    size_t length = strlen(stem);
    stem[MIN(length, MAX(SHORTEST_STEM + ENDING_BYTES, length) - ENDING_BYTES)] = '\0';
    return strstr(columns, stem) != NULL;
}

GPtrArray *smew_rank_by_kinship(SmewTables *tables, const SmewTable *table, json_object *columns)
{
    g_autoptr(GString) names = g_string_new(NULL);
    SMEW_JSON_EACH (column, columns) {
        g_autofree char *name = smew_text_identifier(smew_json_text(column, "name"));
        g_string_append_printf(names, "%s ", name);
    }
    const GPtrArray *listed = smew_tables_list(tables);
    GPtrArray *ranked = g_ptr_array_new();
    g_ptr_array_add(ranked, (gpointer)table);
    for (int is_named = 1; is_named >= 0 && listed->len > 1; is_named--) {
        for (guint i = 0; i < listed->len && ranked->len < MOST_KIN; i++) {
            SmewTable *other = listed->pdata[i];
            if (other != table && other->view_sql == NULL &&
                is_named_in(other, names->str) == is_named)
                g_ptr_array_add(ranked, other);
        }
    }
    return ranked;
}
