#include "host/catalog/knowledge.h"

#include "base/ini.h"
#include "base/text.h"
#include "host/catalog/names.h"
#include "host/catalog/reading.h"
#include "os/files.h"
#include <sys/stat.h>

enum { MAX_TEXT_BYTES = 1 << 20 };

typedef struct {
    char *path;
    json_object *sections; /* by table name; NULL when there is no tables.ini */
    GError *broken;
    GPtrArray *found;    /* its files, named as if it alone were connected */
    GHashTable *by_path; /* of those */
} Folder;

struct SmewKnowledge {
    const SmewFence *fence;
    GPtrArray *folders;
    char *definitions;
};

static void free_folder(gpointer data)
{
    Folder *folder = data;
    g_free(folder->path);
    json_object_put(folder->sections);
    g_clear_error(&folder->broken);
    g_clear_pointer(&folder->by_path, g_hash_table_unref);
    g_clear_pointer(&folder->found, g_ptr_array_unref);
    g_free(folder);
}

SmewKnowledge *smew_knowledge_new(const SmewFence *fence)
{
    SmewKnowledge *knowledge = g_new(SmewKnowledge, 1);
    *knowledge = (SmewKnowledge){fence, g_ptr_array_new_with_free_func(free_folder), NULL};
    return knowledge;
}

void smew_knowledge_free(SmewKnowledge *knowledge)
{
    g_ptr_array_unref(knowledge->folders);
    g_free(knowledge->definitions);
    g_free(knowledge);
}

/* NULL with no error when there is no such file. */
static char *read_text(const SmewFence *fence, const char *path, GError **error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return NULL;
    g_auto(SmewFd) fd = smew_fence_open(fence, path, NULL, error);
    if (fd < 0)
        return NULL;
    g_autofree char *opened = smew_fd_path(fd), *bytes = NULL;
    gsize length = 0;
    if (fstat(fd, &status) != 0 || status.st_size > MAX_TEXT_BYTES ||
        !g_file_get_contents(opened, &bytes, &length, NULL))
        return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE,
                              "%s is not a text file of at most 1 MiB.", path);
    if (strlen(bytes) < length)
        return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE,
                              "%s holds NUL bytes, as UTF-16 does. Save it as UTF-8.", path);
    return g_utf8_make_valid(bytes + smew_text_mark(bytes), -1);
}

static gboolean check_section(const char *name, json_object *section, GError **error)
{
    gboolean on = FALSE;
    json_object_object_foreach (section, key, value) {
        gboolean is_switch = g_str_equal(key, "exclude") || g_str_equal(key, "merge");
        if (*name == ' ')
            return smew_fail(error, SMEW_ERROR_INPUT, "%s is under no [table] heading.", key);
        if (is_switch && !smew_ini_switch(json_object_get_string(value), &on))
            return smew_fail(error, SMEW_ERROR_INPUT, "In [%s], %s must be true or false.", name,
                             key);
        if (!is_switch && !smew_reading_is_key(key) && !g_str_has_prefix(key, "references."))
            return smew_fail(error, SMEW_ERROR_INPUT,
                             "[%s] has the unknown key %s. The keys are header_row, range, "
                             "separator, encoding, date_order, type.COLUMN, references.COLUMN, "
                             "merge and exclude.",
                             name, key);
    }
    return TRUE;
}

/* Copies the keys of `from` (may be NULL) over `to`, which it makes if need be. An exclusion stays.
 */
static json_object *overlay(json_object *to, json_object *from)
{
    if (from == NULL)
        return to;
    to = to ? to : json_object_new_object();
    json_object_object_foreach (from, key, value) {
        if (!g_str_equal(key, "exclude") || !smew_knowledge_excludes(to))
            smew_json_set_text(to, key, json_object_get_string(value));
    }
    return to;
}

static json_object *parse_sections(const char *text, GError **error)
{
    g_autoptr(json_object) parsed = smew_ini_parse(text, " top", error);
    g_autoptr(json_object) sections = json_object_new_object();
    if (parsed == NULL)
        return NULL;
    json_object_object_foreach (parsed, heading, section) {
        if (!check_section(heading, section, error))
            return NULL;
        g_autofree char *stem = NULL; /* [orders.csv] means [orders] */
        g_autofree char *name = smew_names_from(smew_format_of(heading, &stem) ? stem : heading);
        smew_json_set(sections, name,
                      overlay(json_object_get(smew_json_get(sections, name)), section));
    }
    return g_steal_pointer(&sections);
}

static void name_files(Folder *folder, const SmewFence *fence)
{
    g_autoptr(json_object) ignored = json_object_new_array();
    g_autoptr(GHashTable) names = smew_names_new();
    folder->found = smew_walk(fence, folder->path, ignored, ignored);
    smew_names_assign(names, folder->found);
    folder->by_path = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < folder->found->len; i++) {
        SmewFound *found = folder->found->pdata[i];
        if (g_str_equal(found->place, found->path) ||
            !g_hash_table_contains(folder->by_path, found->path))
            g_hash_table_insert(folder->by_path, found->path, found);
    }
}

static Folder *read_folder(const SmewFence *fence, const char *path)
{
    Folder *folder = g_new0(Folder, 1);
    folder->path = g_strdup(path);
    g_autoptr(GError) error = NULL;
    g_autofree char *file = g_build_filename(path, "_smew", "tables.ini", NULL);
    g_autofree char *text = read_text(fence, file, &error);
    folder->sections = text ? parse_sections(text, &error) : NULL;
    if (error != NULL)
        smew_fail(&folder->broken, SMEW_ERROR_SOURCE_UNREADABLE,
                  "Nothing in %s is read until _smew/tables.ini is mended. %s", path,
                  error->message);
    if (folder->sections != NULL)
        name_files(folder, fence);
    return folder;
}

static gboolean is_folder(gconstpointer folder, gconstpointer path)
{
    return g_str_equal(((const Folder *)folder)->path, path);
}

gboolean smew_knowledge_admit(SmewKnowledge *knowledge, const char *path, GError **error)
{
    const GPtrArray *granted = smew_fence_folders(knowledge->fence);
    for (guint i = 0; i < granted->len; i++) {
        guint index = knowledge->folders->len;
        if (!smew_files_within(path, granted->pdata[i]))
            continue;
        if (!g_ptr_array_find_with_equal_func(knowledge->folders, granted->pdata[i], is_folder,
                                              &index))
            g_ptr_array_add(knowledge->folders, read_folder(knowledge->fence, granted->pdata[i]));
        const Folder *folder = knowledge->folders->pdata[index];
        if (folder->broken != NULL) {
            g_propagate_error(error, g_error_copy(folder->broken));
            return FALSE;
        }
    }
    return TRUE;
}

json_object *smew_knowledge_section(SmewKnowledge *knowledge, const char *path, const char *part,
                                    const char *name)
{
    json_object *section = NULL;
    for (guint i = 0; i < knowledge->folders->len; i++) {
        const Folder *folder = knowledge->folders->pdata[i];
        if (folder->sections == NULL || !smew_files_within(path, folder->path))
            continue;
        const SmewFound *found = g_hash_table_lookup(folder->by_path, path);
        g_autofree char *stem = NULL;
        smew_format_of(path, &stem);
        g_autofree char *base = found ? g_strdup(found->name) : smew_names_from(stem ? stem : "");
        g_autofree char *inner = part ? smew_names_from(part) : NULL;
        g_autofree char *whole = g_strjoin("_", base, inner, NULL);
        const char *names[] = {found && found->series ? found->series : base, base, whole, name};
        for (size_t j = 0; j < G_N_ELEMENTS(names); j++)
            section = overlay(section, smew_json_get(folder->sections, names[j]));
    }
    return section;
}

gboolean smew_knowledge_excludes(json_object *section)
{
    gboolean on = FALSE;
    const char *text = smew_json_text(section, "exclude");
    return text != NULL && smew_ini_switch(text, &on) && on;
}

static char *read_or_skip(const SmewFence *fence, const char *path, json_object *skipped)
{
    g_autoptr(GError) error = NULL;
    char *text = read_text(fence, path, &error);
    if (error != NULL)
        smew_skipped_add(skipped, path, error->message);
    return text;
}

static void add_views(const SmewFence *fence, const Folder *folder, GPtrArray *views,
                      json_object *skipped)
{
    g_autofree char *place = g_build_filename(folder->path, "_smew", "views", NULL);
    g_autoptr(GDir) dir = g_dir_open(place, 0, NULL);
    for (const char *file; dir != NULL && (file = g_dir_read_name(dir)) != NULL;) {
        const char *dot = strrchr(file, '.');
        if (*file == '.' || dot == NULL || g_ascii_strcasecmp(dot, ".sql") != 0)
            continue;
        g_autofree char *stem = g_utf8_make_valid(file, dot - file);
        g_autofree char *name = smew_names_from(stem);
        g_autoptr(SmewTable) view = smew_table_new_query(name, SMEW_ORIGIN_VIEW, NULL);
        view->path = g_build_filename(place, file, NULL);
        view->ini = json_object_get(smew_json_get(folder->sections, name));
        if (!smew_knowledge_excludes(view->ini))
            view->view_sql = read_or_skip(fence, view->path, skipped);
        if (view->view_sql != NULL)
            g_ptr_array_add(views, g_steal_pointer(&view));
    }
}

GPtrArray *smew_knowledge_views(SmewKnowledge *knowledge, json_object *skipped)
{
    GPtrArray *views = g_ptr_array_new_with_free_func((GDestroyNotify)smew_table_free);
    for (guint i = 0; i < knowledge->folders->len; i++)
        if (((Folder *)knowledge->folders->pdata[i])->broken == NULL)
            add_views(knowledge->fence, knowledge->folders->pdata[i], views, skipped);
    return views;
}

const char *smew_knowledge_definitions(SmewKnowledge *knowledge, json_object *skipped)
{
    if (knowledge->definitions != NULL)
        return knowledge->definitions;
    GString *all = g_string_new(NULL);
    for (guint i = 0; i < knowledge->folders->len; i++) {
        const Folder *folder = knowledge->folders->pdata[i];
        g_autofree char *path = g_build_filename(folder->path, "_smew", "definitions.md", NULL);
        g_autofree char *text = read_or_skip(knowledge->fence, path, skipped);
        if (text != NULL)
            g_string_append(g_string_append(all, all->len ? "\n\n" : ""), g_strstrip(text));
    }
    knowledge->definitions = g_string_free(all, FALSE);
    return knowledge->definitions;
}
