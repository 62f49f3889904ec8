/* list.c: makes the tables that a name needs, or all that a listing shows. Both go in one order, so
 * that a name means the same whatever was asked first: files, their sheets, groups, and last the
 * further tables of texts and sheets. */
#include "host/catalog/make/files.h"
#include "host/catalog/make/merge.h"
#include "host/catalog/servers/servers.h"
#include "host/catalog/set.h"

static SmewTable *shelved(const SmewTables *tables, const char *name)
{
    return smew_shelf_get(&tables->shelf, NULL, NULL, name);
}

/* The SmewNamed in `by_name` that have `name`, or a start of it that ends at an underscore. */
static GPtrArray *starts_of(GHashTable *by_name, const char *name)
{
    GPtrArray *starts = g_ptr_array_new();
    g_autofree char *start = g_ascii_strdown(name, -1);
    for (char *end = start + strlen(start); end != NULL; end = strrchr(start, '_')) {
        *end = '\0';
        SmewNamed *named = g_hash_table_lookup(by_name, start);
        if (named != NULL)
            g_ptr_array_insert(starts, 0, named);
    }
    return starts;
}

static void make_named(SmewShelf *shelf, const SmewNamed *named)
{
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_ptr_array_add(one, named->file);
    if (named->group != NULL)
        smew_make_series(shelf, named->group);
    else
        smew_make_files(shelf, one);
}

SmewTable *smew_tables_get(SmewTables *tables, const char *name)
{
    SmewShelf *shelf = &tables->shelf;
    smew_tables_plan(tables);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    const SmewNamed *exact = g_hash_table_lookup(shelf->plan->by_name, lower);
    if (exact != NULL && shelved(tables, name) == NULL)
        make_named(shelf, exact);
    if (exact != NULL || shelved(tables, name) != NULL)
        return shelved(tables, name);

    g_autoptr(GPtrArray) starts = starts_of(shelf->plan->by_name, name);
    g_autoptr(GPtrArray) families = starts_of(shelf->plan->family_by_name, name);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (guint i = 0; i < starts->len; i++)
        if (((SmewNamed *)starts->pdata[i])->file != NULL)
            g_ptr_array_add(files, ((SmewNamed *)starts->pdata[i])->file);
    smew_make_files(shelf, files);
    for (guint i = 0; i < families->len && shelved(tables, name) == NULL; i++) {
        const SmewNamed *family = families->pdata[i];
        const char *ending = lower + strlen(family->name);
        if (*ending == '\0' || g_str_has_prefix(ending, "_all"))
            smew_make_family(shelf, family->group);
    }
    if (shelved(tables, name) == NULL)
        smew_make_further(shelf, files);
    for (guint i = 0; i < starts->len && shelved(tables, name) == NULL; i++)
        make_named(shelf, starts->pdata[i]);
    return shelved(tables, name);
}

static gboolean is_of_parquet_partitions(const SmewGroup *series)
{
    for (guint i = 0; i < series->files->len; i++) {
        const SmewFound *found = series->files->pdata[i];
        if (!found->stem.is_partition || !g_str_equal(found->format->kind, "parquet"))
            return FALSE;
    }
    return TRUE;
}

gboolean smew_tables_foresee(SmewTables *tables, const char *sql)
{
    smew_tables_plan(tables);
    const GPtrArray *all = tables->shelf.plan->series;
    gboolean any = FALSE;
    for (guint i = 0; i < all->len; i++) {
        SmewGroup *series = all->pdata[i];
        gboolean may_be_meant =
            strcasestr(sql, series->named.name) || (all->len == 1 && strcasestr(sql, "data"));
        if (!may_be_meant || !is_of_parquet_partitions(series))
            continue;
        smew_make_series(&tables->shelf, series);
        any = TRUE;
    }
    return any;
}

static int by_name(gconstpointer a, gconstpointer b)
{
    return strverscmp((*(SmewTable *const *)a)->name, (*(SmewTable *const *)b)->name);
}

static const GPtrArray *list(SmewTables *tables, gboolean with_further)
{
    SmewShelf *shelf = &tables->shelf;
    smew_tables_plan(tables);
    for (guint i = 0; i < shelf->plan->series->len; i++)
        smew_make_series(shelf, shelf->plan->series->pdata[i]);
    for (guint i = 0; i < shelf->plan->families->len; i++)
        smew_make_family(shelf, shelf->plan->families->pdata[i]);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (guint i = 0; i < shelf->found->len; i++) {
        SmewFound *found = shelf->found->pdata[i];
        if (found->holder == NULL)
            g_ptr_array_add(files, found);
        for (guint j = 0; found->holder && found->tables && j < found->tables->len; j++)
            ((SmewTable *)found->tables->pdata[j])->listed = FALSE;
    }
    (with_further ? smew_make_further : smew_make_files)(shelf, files);

    g_ptr_array_set_size(tables->listed, 0);
    for (guint i = 0; i < shelf->tables->len; i++)
        if (((SmewTable *)shelf->tables->pdata[i])->listed)
            g_ptr_array_add(tables->listed, shelf->tables->pdata[i]);
    g_ptr_array_sort(tables->listed, by_name);
    return tables->listed;
}

const GPtrArray *smew_tables_list_local(SmewTables *tables)
{
    return list(tables, TRUE);
}

const GPtrArray *smew_tables_list(SmewTables *tables)
{
    smew_servers_shelve(tables);
    return list(tables, TRUE);
}

static void add_lone_table(SmewTables *tables, GPtrArray *meant)
{
    const GPtrArray *listed = list(tables, FALSE);
    for (guint i = 0; i < listed->len; i++) {
        SmewTable *table = listed->pdata[i];
        if (table->origin == SMEW_ORIGIN_FILES && !table->is_further)
            g_ptr_array_add(meant, table);
    }
    if (meant->len != 1 || ((SmewTable *)meant->pdata[0])->database != NULL)
        g_ptr_array_set_size(meant, 0);
}

/* Adds the tables of those that want the name `wanted` and, unless `folder` is NULL, lie in a
 * folder of that name. */
static void add_rivals(SmewTables *tables, const char *wanted, const char *folder, GPtrArray *meant)
{
    for (const SmewNamed *rival = g_hash_table_lookup(tables->shelf.plan->rivals, wanted);
         rival != NULL; rival = rival->next_rival) {
        g_autofree char *own = smew_names_from_folder(rival->folder, rival->folder_length);
        SmewTable *table =
            !folder || g_str_equal(own, folder) ? smew_tables_get(tables, rival->name) : NULL;
        if (table != NULL)
            g_ptr_array_add(meant, table);
    }
}

static char *own_name(const SmewTable *table)
{
    return table->part != NULL && !table->is_further ? smew_names_from(table->part) : NULL;
}

static void add_sheets(SmewTables *tables, const char *name, GPtrArray *meant)
{
    g_autoptr(GPtrArray) books = g_ptr_array_new();
    for (guint i = 0; i < tables->shelf.found->len; i++)
        if (((SmewFound *)tables->shelf.found->pdata[i])->format->has_parts)
            g_ptr_array_add(books, tables->shelf.found->pdata[i]);
    smew_make_files(&tables->shelf, books);
    for (guint i = 0; i < books->len; i++) {
        const GPtrArray *sheets = ((SmewFound *)books->pdata[i])->tables;
        for (guint j = 0; j < sheets->len; j++) {
            g_autofree char *own = own_name(sheets->pdata[j]);
            if (g_strcmp0(own, name) == 0)
                g_ptr_array_add(meant, sheets->pdata[j]);
        }
    }
}

GPtrArray *smew_tables_meant_by(SmewTables *tables, const char *name)
{
    GPtrArray *meant = g_ptr_array_new();
    smew_tables_plan(tables);
    if (g_str_equal(name, "data"))
        add_lone_table(tables, meant);
    if (meant->len == 0 && !g_hash_table_contains(tables->shelf.plan->by_name, name))
        add_rivals(tables, name, NULL, meant);
    for (const char *gap = name; meant->len == 0 && (gap = strchr(gap + 1, '_')) != NULL;) {
        g_autofree char *folder = g_strndup(name, (gsize)(gap - name));
        add_rivals(tables, gap + 1, folder, meant);
    }
    /* An excluded or damaged file keeps its name, so that a query for it never reads a sheet. */
    const SmewNamed *holder = g_hash_table_lookup(tables->shelf.plan->by_name, name);
    if (meant->len == 0 && (holder == NULL || holder->group != NULL ||
                            (holder->file->tables != NULL && holder->file->tables->len > 0))) {
        add_sheets(tables, name, meant);
        smew_servers_shelve(tables);
        if (shelved(tables, name) == NULL) {
            smew_servers_add_meant(tables, name, meant);
        } else {
            g_ptr_array_set_size(meant, 0);
            g_ptr_array_add(meant, shelved(tables, name));
        }
    }
    return meant;
}
