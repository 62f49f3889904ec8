#include "host/schema/ranking.h"

#include <sys/stat.h>

enum { BYTES_A_ROW = 100 }; /* of a connection's table */

typedef struct {
    SmewTable *table;
    gint64 bytes;
} Sized;

static gint64 bytes_of(const SmewTable *table)
{
    gint64 rows = MIN(smew_json_int(table->entry, "rows", 0), G_MAXINT64 / BYTES_A_ROW);
    gint64 bytes = table->view_sql ? G_MAXINT64 : rows * BYTES_A_ROW;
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
