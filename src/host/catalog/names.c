#include "host/catalog/names.h"

#include "base/text.h"
#include "host/catalog/series.h"

typedef struct {
    char *wanted;
    GPtrArray *members; /* of SmewFound, borrowed */
} Series;

SmewNames *smew_names_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

char *smew_names_claim(SmewNames *names, const char *wanted)
{
    /* Each name keeps the last suffix tried for it, so many clashes cost no more each. */
    char *name = g_strdup(wanted);
    guint suffix = GPOINTER_TO_UINT(g_hash_table_lookup(names, wanted));
    while (g_hash_table_contains(names, name)) {
        g_free(name);
        name = g_strdup_printf("%s_%u", wanted, ++suffix);
    }
    g_hash_table_insert(names, g_strdup(name), GUINT_TO_POINTER(1));
    if (suffix > 0)
        g_hash_table_insert(names, g_strdup(wanted), GUINT_TO_POINTER(suffix));
    return name;
}

char *smew_names_from(const char *text)
{
    g_autofree char *name = smew_text_identifier(text);
    return *name != '\0' ? g_steal_pointer(&name) : g_strdup("untitled");
}

static void free_series(gpointer data)
{
    Series *series = data;
    g_free(series->wanted);
    g_ptr_array_unref(series->members);
    g_free(series);
}

/* A source's own name replaces that of its only table, and else goes before each. */
static char *under_source(const SmewFound *found, const char *name, guint file_count)
{
    const char *given = smew_json_text(found->source, "name");
    g_autofree char *joined = given ? g_strconcat(given, "_", name, NULL) : NULL;
    gboolean is_all = smew_json_int(found->source, "file_count", 0) == file_count;
    return smew_names_from(given == NULL ? name : is_all ? given : joined);
}

static GPtrArray *gather_series(const GPtrArray *found)
{
    GPtrArray *all = g_ptr_array_new_with_free_func(free_series);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < found->len; i++) {
        SmewFound *file = found->pdata[i];
        g_autofree char *name = NULL;
        g_autofree char *shared = smew_series_key(file, &name);
        if (shared == NULL)
            continue;
        g_autofree char *key =
            g_strconcat(shared, "\n", smew_json_text(file->source, "name"), NULL);
        Series *series = g_hash_table_lookup(by_key, key);
        if (series == NULL) {
            series = g_new(Series, 1);
            *series = (Series){g_steal_pointer(&name), g_ptr_array_new()};
            g_ptr_array_add(all, series);
            g_hash_table_insert(by_key, g_steal_pointer(&key), series);
        }
        g_ptr_array_add(series->members, file);
    }
    return all;
}

static void name_files(SmewNames *names, const GPtrArray *found, gboolean in_partitions)
{
    for (guint i = 0; i < found->len; i++) {
        SmewFound *file = found->pdata[i];
        if ((file->partition != NULL) != in_partitions)
            continue;
        if (in_partitions && smew_json_text(file->source, "name") != NULL)
            file->wanted_name = under_source(file, file->stem, 0);
        else
            file->wanted_name = under_source(file, file->stem, 1);
        file->name = smew_names_claim(names, file->wanted_name);
    }
}

void smew_names_assign(SmewNames *names, const GPtrArray *found)
{
    g_autoptr(GPtrArray) all = gather_series(found);
    name_files(names, found, FALSE);
    for (guint i = 0; i < all->len; i++) {
        const Series *series = all->pdata[i];
        const SmewFound *first = series->members->pdata[0];
        if (series->members->len < 2 && first->partition == NULL)
            continue;
        g_autofree char *wanted = under_source(first, series->wanted, series->members->len);
        g_autofree char *name = smew_names_claim(names, wanted);
        for (guint j = 0; j < series->members->len; j++) {
            SmewFound *member = series->members->pdata[j];
            member->series = g_strdup(name);
            member->wanted_series = g_strdup(wanted);
        }
    }
    /* These are often named after their folder, or all alike, so they choose last. */
    name_files(names, found, TRUE);
}
