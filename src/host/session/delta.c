#include "host/session/delta.h"

#include "base/error.h"
#include "host/catalog/inspect.h"
#include "os/files.h"

enum { VERSION_DIGITS = 20, PART_DIGITS = 10 };

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The names in a folder of the table, in order. */
static GPtrArray *list_folder(const SmewFence *fence, const SmewTable *table, const char *folder,
                              GError **error)
{
    g_autofree char *path = g_build_filename(table->path, folder, NULL);
    g_auto(SmewFd) fd = smew_fence_open(fence, path, NULL, error);
    if (fd < 0)
        return NULL;
    g_autofree char *opened = smew_fd_path(fd);
    g_autoptr(GDir) dir = g_dir_open(opened, 0, NULL);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; dir != NULL && (name = g_dir_read_name(dir)) != NULL;)
        if (*name != '.' && g_utf8_validate(name, -1, NULL))
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, by_name);
    return names;
}

/* What follows the version that a name of the log begins with; "" for another name. */
static const char *after_version(const char *name)
{
    return strspn(name, "0123456789") == VERSION_DIGITS ? name + VERSION_DIGITS : "";
}

/* How many files the checkpoint has whose first is names[index]; 0 if that begins no whole one. */
static guint checkpoint_files(const GPtrArray *names, guint index)
{
    const char *name = names->pdata[index], *rest = after_version(name);
    if (g_str_equal(rest, ".checkpoint.parquet") ||
        g_pattern_match_simple(".checkpoint.*-*-*-*-*.json", rest) ||
        g_pattern_match_simple(".checkpoint.*-*-*-*-*.parquet", rest))
        return 1;
    if (!g_pattern_match_simple(".checkpoint.0000000001.??????????.parquet", rest))
        return 0;
    const char *ending = rest + strlen(".checkpoint.") + PART_DIGITS;
    guint found = 0;
    for (guint i = index; i < names->len && !strncmp(names->pdata[i], name, VERSION_DIGITS); i++)
        found += g_str_has_suffix(names->pdata[i], ending);
    return found == g_ascii_strtoull(ending + 1, NULL, 10) ? found : 0;
}

static void add_file(SmewTable *table, const char *label, const char *kind, json_object *partition)
{
    g_autofree char *path = g_canonicalize_filename(label, table->path);
    smew_table_add_file(
        table, &(SmewTableFile){path, (char *)label, .kind = kind, .partition = partition});
}

static void add_log_file(SmewTable *log, const char *folder, const char *name)
{
    g_autofree char *label = g_build_filename(folder, name, NULL);
    add_file(log, label, log->kind, NULL);
}

/* Adds the newest whole checkpoint, and gives the version of the commit that follows it. */
static guint64 add_checkpoint(SmewTable *log, const SmewFence *fence, const GPtrArray *names)
{
    guint first = names->len, count = 0;
    while (first > 0 && count == 0)
        count = checkpoint_files(names, --first);
    if (count == 0)
        return 0;
    const char *name = names->pdata[first];
    const char *ending = count > 1 ? name + strlen(name) - strlen(".0000000001.parquet") : name;
    for (guint i = first; log->files->len < count; i++)
        if (g_str_has_suffix(names->pdata[i], ending))
            add_log_file(log, "_delta_log", names->pdata[i]);
    g_autoptr(GPtrArray) sidecars = list_folder(fence, log, "_delta_log/_sidecars", NULL);
    for (guint i = 0; sidecars != NULL && i < sidecars->len; i++)
        if (g_str_has_suffix(sidecars->pdata[i], ".parquet"))
            add_log_file(log, "_delta_log/_sidecars", sidecars->pdata[i]);
    return g_ascii_strtoull(name, NULL, 10) + 1;
}

static SmewTable *without_files(const SmewTable *table)
{
    SmewTable *copy = smew_table_copy(table);
    g_ptr_array_set_size(copy->files, 0);
    return copy;
}

/* The table with the files of its log, in the order in which they are to be read. */
static SmewTable *log_of(const SmewFence *fence, const SmewTable *table, GError **error)
{
    g_autoptr(GPtrArray) names = list_folder(fence, table, "_delta_log", error);
    if (names == NULL)
        return NULL;
    g_autoptr(SmewTable) log = without_files(table);
    guint64 first = add_checkpoint(log, fence, names), next = first;
    gboolean has_gap = FALSE;
    for (guint i = 0; i < names->len && !has_gap; i++) {
        guint64 version = g_ascii_strtoull(names->pdata[i], NULL, 10);
        if (!g_str_equal(after_version(names->pdata[i]), ".json") || version < first)
            continue;
        has_gap = version != next;
        next += !has_gap;
        add_log_file(log, "_delta_log", names->pdata[i]);
    }
    if (has_gap || log->files->len == 0)
        return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE,
                              "The log of the Delta table %s lacks its version %" G_GUINT64_FORMAT
                              ", so its rows are not known. Copy the whole of _delta_log again.",
                              table->path, next);
    return g_steal_pointer(&log);
}

/* Through a link, the log could ask whether a file outside the grants exists. */
static void fail_missing(const SmewFence *fence, const SmewTable *table, const SmewTableFile *file,
                         GError **error)
{
    g_autoptr(GError) refusal = NULL;
    smew_fd_close(smew_fence_open(fence, file->path, NULL, &refusal));
    if (g_error_matches(refusal, SMEW_ERROR, SMEW_ERROR_SOURCE_REFUSED))
        g_propagate_error(error, g_steal_pointer(&refusal));
    else
        smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                  "The Delta table %s lacks %s, which its log names. Copy the whole folder again.",
                  table->path, file->label);
}

SmewTable *smew_delta_live(const SmewAccess *access, const SmewTable *table, GError **error)
{
    g_autoptr(SmewTable) log = log_of(access->fence, table, error);
    g_autoptr(json_object) found = log ? smew_inspect_table(access, log, error) : NULL;
    if (found == NULL)
        return NULL;
    g_autoptr(SmewTable) live = without_files(table);
    smew_json_set(live->options, "declared", json_object_get(smew_json_get(found, "declared")));
    SMEW_JSON_EACH (entry, smew_json_get(found, "live")) {
        const char *label = smew_json_text(entry, "path");
        add_file(live, label ? label : "", "parquet", smew_json_get(entry, "partition"));
        const SmewTableFile *file = live->files->pdata[entry_index];
        if (!smew_files_within(file->path, table->path))
            return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE,
                                  "The Delta table %s has files outside its folder, as a shallow "
                                  "clone does. Read a full copy of it.",
                                  table->path);
        if (!g_file_test(file->path, G_FILE_TEST_EXISTS))
            return fail_missing(access->fence, table, file, error), NULL;
    }
    return g_steal_pointer(&live);
}
