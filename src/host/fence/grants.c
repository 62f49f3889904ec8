#include "host/fence/grants.h"

#include "os/files.h"
#include <stdlib.h>

char *smew_grants_path_of(int fd)
{
    g_autofree char *link = smew_fd_path(fd);
    char *real = g_file_read_link(link, NULL);
    return real ? real : g_strdup("");
}

const char *smew_grants_holder(const GPtrArray *roots, const char *real)
{
    for (guint i = 0; i < roots->len; i++)
        if (smew_files_within(real, roots->pdata[i]))
            return roots->pdata[i];
    return NULL;
}

const char *smew_grants_secret_in(const char *real)
{
    g_auto(GStrv) names = g_strsplit(real, "/", -1);
    const char *why = NULL;
    for (char **name = names; *name && why == NULL; name++)
        why = smew_fence_forbids(*name);
    return why;
}

static void grant(SmewFence *fence, GPtrArray *roots, const char *const *paths)
{
    g_autofree char *home = smew_files_resolve(g_get_home_dir());
    for (; paths && *paths; paths++) {
        g_autofree char *absolute = smew_files_expand(*paths);
        char *real = smew_files_resolve(absolute);
        GPtrArray *list = smew_files_within(home, real) ? fence->too_broad : roots;
        if (g_ptr_array_find_with_equal_func(list, real, g_str_equal, NULL))
            g_free(real);
        else
            g_ptr_array_add(list, real);
    }
}

static void find_own_folders(SmewFence *fence, const SmewSettings *settings)
{
    for (char **folder = settings->own_dirs; *folder; folder++)
        g_ptr_array_add(fence->own, smew_files_resolve(*folder));
    /* The usual folders too, which another smew uses while this one has SMEW_HOME. */
    const char *bases[] = {g_get_user_config_dir(), g_get_user_data_dir(), g_get_user_cache_dir()};
    for (size_t i = 0; i < G_N_ELEMENTS(bases); i++) {
        g_autofree char *folder = g_canonicalize_filename("smew", bases[i]);
        g_ptr_array_add(fence->own, smew_files_resolve(folder));
    }
    fence->workspace = smew_files_resolve(settings->workspace_dir);
    g_autofree char *exports = g_path_get_basename(settings->exports_dir);
    fence->exports = g_build_filename(fence->workspace, exports, NULL);
    fence->config_file = g_strdup(settings->config_file);
}

SmewFence *smew_fence_new(SmewSettings *settings, const char *const *paths,
                          const char *const *write_dirs)
{
    static gint made;
    SmewFence *fence = g_new0(SmewFence, 1);
    fence->serial = (guint)g_atomic_int_add(&made, 1);
    fence->readable = g_ptr_array_new_with_free_func(g_free);
    fence->writable = g_ptr_array_new_with_free_func(g_free);
    fence->too_broad = g_ptr_array_new_with_free_func(g_free);
    fence->own = g_ptr_array_new_with_free_func(g_free);
    fence->folders = g_ptr_array_new();
    find_own_folders(fence, settings);
    grant(fence, fence->readable, paths);
    grant(fence, fence->readable, (const char *const *)settings->data_dirs);
    grant(fence, fence->writable, write_dirs);
    grant(fence, fence->writable, (const char *const *)settings->write_dirs);
    for (guint i = 0; i < fence->readable->len; i++)
        if (g_file_test(fence->readable->pdata[i], G_FILE_TEST_IS_DIR))
            g_ptr_array_add(fence->folders, fence->readable->pdata[i]);
    return fence;
}

void smew_fence_free(SmewFence *fence)
{
    if (fence == NULL)
        return;
    g_ptr_array_unref(fence->readable);
    g_ptr_array_unref(fence->writable);
    g_ptr_array_unref(fence->folders);
    g_ptr_array_unref(fence->too_broad);
    g_ptr_array_unref(fence->own);
    g_free(fence->workspace);
    g_free(fence->exports);
    g_free(fence->config_file);
    g_free(fence);
}

const GPtrArray *smew_fence_folders(const SmewFence *fence)
{
    return fence->folders;
}

guint smew_fence_serial(const SmewFence *fence)
{
    return fence->serial;
}
