#include "host/catalog/knowledge/knowledge.h"

#include "base/text.h"
#include "os/files.h"
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_TEXT_BYTES = 1 << 20 };

/* One that holds a _smew. */
typedef struct {
    char *path;
    SmewSections *sections; /* NULL when there is no tables.ini */
    GError *broken;
} Folder;

struct SmewKnowledge {
    const SmewFence *fence;
    GHashTable *visited; /* the set of folders that were looked at */
    GPtrArray *folders;  /* each after those above it */
    char *definitions;
};

static void free_folder(gpointer data)
{
    Folder *folder = data;
    g_free(folder->path);
    smew_sections_free(folder->sections);
    g_clear_error(&folder->broken);
    g_free(folder);
}

SmewKnowledge *smew_knowledge_new(const SmewFence *fence)
{
    SmewKnowledge *knowledge = g_new(SmewKnowledge, 1);
    *knowledge =
        (SmewKnowledge){fence, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        g_ptr_array_new_with_free_func(free_folder), NULL};
    return knowledge;
}

void smew_knowledge_free(SmewKnowledge *knowledge)
{
    g_hash_table_unref(knowledge->visited);
    g_ptr_array_unref(knowledge->folders);
    g_free(knowledge->definitions);
    g_free(knowledge);
}

static gboolean is_absent(const char *path, struct stat *status)
{
    return lstat(path, status) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

/* NULL with no error when there is no such file. Unless it `needs_grant`, only a link to it does.
 */
static char *read_text(const SmewFence *fence, const char *path, gboolean needs_grant,
                       GError **error)
{
    struct stat status;
    if (is_absent(path, &status))
        return NULL;
    g_auto(SmewFd) fd = needs_grant ? -1 : smew_fence_open_log(path, "");
    if (fd < 0 && (fd = smew_fence_open(fence, path, NULL, error)) < 0)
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
    return g_steal_pointer(&bytes);
}

static void read_folder(SmewKnowledge *knowledge, const char *path)
{
    g_autofree char *own = g_strconcat(path, "/_smew", NULL);
    struct stat status = {0}, above = {0};
    if (is_absent(own, &status))
        return;
    /* In a folder such as /tmp, anyone could have put it there. */
    if (status.st_uid != getuid() && stat(path, &above) == 0 && (above.st_mode & S_ISVTX) &&
        (above.st_mode & S_IWOTH) && !smew_fence_covers(knowledge->fence, path))
        return;
    Folder *folder = g_new0(Folder, 1);
    folder->path = g_strdup(path);
    g_ptr_array_add(knowledge->folders, folder);
    g_autoptr(GError) error = NULL;
    g_autofree char *file = g_strconcat(own, "/tables.ini", NULL);
    g_autofree char *text = read_text(knowledge->fence, file, FALSE, &error);
    folder->sections = text ? smew_sections_parse(path, text, &error) : NULL;
    if (error != NULL)
        smew_fail(&folder->broken, SMEW_ERROR_SOURCE_UNREADABLE,
                  "Nothing in %s is read until _smew/tables.ini is mended. %s", path,
                  error->message);
}

void smew_knowledge_visit(SmewKnowledge *knowledge, const char *path)
{
    for (const char *end = path; end != NULL;) {
        end = strchr(end + 1, '/');
        char *folder = end ? g_strndup(path, (gsize)(end - path)) : g_strdup(path);
        if (g_hash_table_add(knowledge->visited, folder))
            read_folder(knowledge, folder);
    }
}

gboolean smew_knowledge_admit(const SmewKnowledge *knowledge, const char *path, GError **error)
{
    for (guint i = 0; i < knowledge->folders->len; i++) {
        const Folder *folder = knowledge->folders->pdata[i];
        if (folder->broken != NULL && (path == NULL || smew_files_within(path, folder->path))) {
            g_propagate_error(error, g_error_copy(folder->broken));
            return FALSE;
        }
    }
    return TRUE;
}

gboolean smew_knowledge_is_sound(const SmewKnowledge *knowledge)
{
    for (guint i = 0; i < knowledge->folders->len; i++)
        if (((const Folder *)knowledge->folders->pdata[i])->broken != NULL)
            return FALSE;
    return TRUE;
}

/* One tables.ini that governs a file, and where it sees that file. */
typedef struct {
    SmewSections *sections;
    char *place;
} Rule;

static void clear_rule(gpointer rule)
{
    g_free(((Rule *)rule)->place);
}

static GArray *rules_for(const SmewKnowledge *knowledge, const SmewFound *found)
{
    GArray *rules = g_array_new(FALSE, FALSE, sizeof(Rule));
    g_array_set_clear_func(rules, clear_rule);
    g_autofree char *inside =
        found->member ? g_build_filename(found->path, found->member, NULL) : NULL;
    /* A link is governed where it lies, and where it leads. */
    const char *target = inside ? inside : found->path;
    const char *places[] = {target, g_str_equal(target, found->place) ? NULL : found->place, NULL};
    for (const char **place = places; *place != NULL; place++) {
        for (guint i = 0; i < knowledge->folders->len; i++) {
            const Folder *folder = knowledge->folders->pdata[i];
            if (folder->sections != NULL && smew_files_within(*place, folder->path))
                g_array_append_vals(rules, &(Rule){folder->sections, g_strdup(*place)}, 1);
        }
    }
    return rules;
}

json_object *smew_knowledge_section(SmewKnowledge *knowledge, const SmewFound *found,
                                    const SmewInner *inner, gboolean *hides_inside)
{
    json_object *section = NULL;
    g_autoptr(GArray) rules = rules_for(knowledge, found);
    for (guint i = 0; i < rules->len; i++) {
        const Rule *rule = &g_array_index(rules, Rule, i);
        *hides_inside |= smew_sections_apply(rule->sections, rule->place, found, inner, &section);
    }
    return section;
}

GHashTable *smew_knowledge_inner_endings(SmewKnowledge *knowledge, const SmewFound *found)
{
    GHashTable *endings = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) rules = rules_for(knowledge, found);
    for (guint i = 0; i < rules->len; i++) {
        const Rule *rule = &g_array_index(rules, Rule, i);
        smew_sections_add_inner_endings(rule->sections, rule->place, found, endings);
    }
    return endings;
}

json_object *smew_knowledge_under(const SmewKnowledge *knowledge, const char *heading)
{
    json_object *found = NULL;
    for (guint i = 0; i < knowledge->folders->len && !smew_sections_exclude(found); i++) {
        json_object *section =
            smew_sections_get(((const Folder *)knowledge->folders->pdata[i])->sections, heading);
        found = section ? section : found;
    }
    return found;
}

/* Outside the grants only tables.ini counts, since the rest would be shown. */
static gboolean is_granted(const SmewKnowledge *knowledge, const Folder *folder)
{
    return smew_fence_covers(knowledge->fence, folder->path);
}

static char *read_or_skip(const SmewFence *fence, const char *path, json_object *skipped)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = read_text(fence, path, TRUE, &error);
    if (error != NULL)
        smew_skipped_add(skipped, path, error->message);
    return text ? g_utf8_make_valid(text + smew_text_mark(text), -1) : NULL;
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
        view->ini = json_object_get(smew_sections_get(folder->sections, name));
        if (!smew_sections_exclude(view->ini))
            view->view_sql = read_or_skip(fence, view->path, skipped);
        if (view->view_sql != NULL)
            g_ptr_array_add(views, g_steal_pointer(&view));
    }
}

GPtrArray *smew_knowledge_views(SmewKnowledge *knowledge, json_object *skipped)
{
    GPtrArray *views = g_ptr_array_new_with_free_func((GDestroyNotify)smew_table_free);
    for (guint i = 0; i < knowledge->folders->len; i++) {
        const Folder *folder = knowledge->folders->pdata[i];
        if (is_granted(knowledge, folder) && smew_knowledge_admit(knowledge, folder->path, NULL))
            add_views(knowledge->fence, folder, views, skipped);
    }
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
        g_autofree char *text =
            is_granted(knowledge, folder) ? read_or_skip(knowledge->fence, path, skipped) : NULL;
        if (text == NULL)
            continue;
        g_string_append(all, all->len ? "\n\n" : "");
        g_autofree char *above = g_path_get_dirname(folder->path);
        g_autofree char *name = g_filename_display_basename(folder->path);
        if (smew_fence_covers(knowledge->fence, above))
            g_string_append_printf(all, "For the tables under %s/:\n", name);
        g_string_append(all, g_strstrip(text));
    }
    knowledge->definitions = g_string_free(all, FALSE);
    return knowledge->definitions;
}
