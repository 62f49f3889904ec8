#include "host/catalog/walk.h"

#include "base/notes.h"
#include "os/files.h"
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>

enum { MAX_DEPTH = 8, MAX_FILES = 10000, MAX_ENTRIES = 100000 };

/* The first pattern that a name fits decides. With no reason, it is not worth a word. */
static const struct {
    const char *pattern, *reason;
} passed_over[] = {
    {"_smew", NULL},
    {"*-wal", NULL},
    {"*-shm", NULL},
    {"*.wal", NULL},
    {".*", "It is hidden."},
    {"~$*", "It is the lock file of an open workbook."},
    {"node_modules", "It holds a program's packages."},
    {"site-packages", "It holds a program's packages."},
    {"__pycache__", NULL},
    {"__MACOSX", NULL},
};

typedef struct {
    const SmewFence *fence;
    const char *top;
    json_object *skipped;
    GPtrArray *found, *folders; /* `folders` grows as it is walked */
    guint entries;
} Walk;

SmewFound *smew_found_new(const char *place, const char *path, const char *label)
{
    char *stem = NULL;
    const SmewFormat *format = smew_format_of(place, &stem);
    if (format == NULL)
        return NULL;
    SmewFound *found = g_new(SmewFound, 1);
    *found = (SmewFound){g_strdup(place), g_strdup(path), g_utf8_make_valid(label, -1),
                         g_utf8_make_valid(stem, -1), .format = format};
    g_free(stem);
    return found;
}

void smew_found_free(SmewFound *found)
{
    if (found == NULL)
        return;
    char *texts[] = {found->place, found->path,        found->label,  found->stem,
                     found->name,  found->wanted_name, found->series, found->wanted_series};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    json_object_put(found->partition);
    g_free(found);
}

void smew_skipped_add(json_object *skipped, const char *path, const char *reason)
{
    json_object *entry = smew_json_push(skipped, json_object_new_object());
    smew_json_set_text(entry, "path", path);
    smew_json_set_text(entry, "reason", reason);
}

static const char *label_of(const Walk *walk, const char *path)
{
    return path + strlen(walk->top) + 1;
}

static void add_folder(Walk *walk, const char *path)
{
    int depth = 1;
    for (const char *c = label_of(walk, path); *c != '\0'; c++)
        depth += *c == '/';
    if (depth > MAX_DEPTH)
        smew_skipped_add(walk->skipped, path, "It is over 8 folders deep. Connect it by itself.");
    else
        g_ptr_array_add(walk->folders, g_strdup(path));
}

static void add_file(Walk *walk, const char *path, const struct stat *status)
{
    const SmewFormat *format = smew_format_of(path, NULL);
    g_autofree char *real = NULL;
    g_autoptr(GError) error = NULL;
    if (!S_ISREG(status->st_mode) || (format != NULL && status->st_nlink > 1))
        smew_fd_close(smew_fence_open(walk->fence, path, &real, &error));
    if (error != NULL)
        smew_skipped_add(walk->skipped, path, error->message);
    else if (real != NULL && g_file_test(real, G_FILE_TEST_IS_DIR))
        smew_skipped_add(walk->skipped, path, "It is a link to a folder. Connect it by itself.");
    else if (format == NULL)
        smew_skipped_add(walk->skipped, path, "It is not a kind of file that smew reads.");
    else if (format->only_when_named)
        smew_skipped_add(walk->skipped, path, "It may not be a table. Connect it by itself.");
    else
        g_ptr_array_add(walk->found,
                        smew_found_new(path, real ? real : path, label_of(walk, path)));
}

static void visit(Walk *walk, int folder_fd, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    const char *secret = smew_fence_forbids(name);
    if (secret != NULL) {
        g_autofree char *reason = g_strdup_printf("It is never read: %s.", secret);
        smew_skipped_add(walk->skipped, path, reason);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(passed_over); i++) {
        if (fnmatch(passed_over[i].pattern, name, 0) != 0)
            continue;
        if (passed_over[i].reason != NULL)
            smew_skipped_add(walk->skipped, path, passed_over[i].reason);
        return;
    }
    struct stat status;
    if (fstatat(folder_fd, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return;
    if (S_ISDIR(status.st_mode))
        add_folder(walk, path);
    else
        add_file(walk, path, &status);
}

static int by_version(gconstpointer a, gconstpointer b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static gboolean is_full(const Walk *walk)
{
    return walk->entries >= MAX_ENTRIES || walk->found->len >= MAX_FILES;
}

static void walk_folder(Walk *walk, const char *folder)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *real = NULL;
    g_auto(SmewFd) fd = smew_fence_open(walk->fence, folder, &real, &error);
    DIR *dir = g_strcmp0(real, folder) == 0 ? fdopendir(fd) : NULL;
    if (dir == NULL) {
        smew_skipped_add(walk->skipped, folder, error ? error->message : "It has just been moved.");
        return;
    }
    fd = -1; /* `dir` has it */
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (struct dirent *entry; !is_full(walk) && (entry = readdir(dir)) != NULL; walk->entries++)
        if (!g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, ".."))
            g_ptr_array_add(names, g_strdup(entry->d_name));
    g_ptr_array_sort(names, by_version);
    for (guint i = 0; i < names->len && walk->found->len < MAX_FILES; i++)
        visit(walk, dirfd(dir), folder, names->pdata[i]);
    closedir(dir);
}

GPtrArray *smew_walk(const SmewFence *fence, const char *folder, json_object *skipped,
                     json_object *notes)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    Walk walk = {fence,   folder,
                 skipped, g_ptr_array_new_with_free_func((GDestroyNotify)smew_found_free),
                 folders, 0};
    g_ptr_array_add(folders, g_strdup(folder));
    for (guint i = 0; i < folders->len && !is_full(&walk); i++)
        walk_folder(&walk, folders->pdata[i]);
    if (is_full(&walk)) {
        g_autofree char *reason =
            g_strdup_printf("A walk stops at %d data files or %d entries, so files are missing. "
                            "Connect smaller folders.",
                            MAX_FILES, MAX_ENTRIES);
        smew_skipped_add(skipped, folder, reason);
        smew_notes_add(notes, "walk_cut", "%s: %s", folder, reason);
    }
    return walk.found;
}
