/* Each line is a file's path in a connected folder. Each file gets a name of its own, in UTF-8. */
/* Links: smew_host */
#include "host/catalog/plan/plan.h"
#include "host/catalog/plan/stem.h"
#include <stdint.h>

static gboolean could_be_walked(const char *label)
{
    return *label != '/' && *label != '.' && !strstr(label, "//") && !strstr(label, "/.") &&
           smew_format_of(label, NULL) != NULL && !g_str_has_suffix(label, "/");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_auto(GStrv) labels = g_strsplit(text, "\n", -1);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)smew_found_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    SmewSource source = {.path = "/nonexistent", .is_folder = TRUE};
    for (char **label = labels; *label != NULL; label++) {
        if (!could_be_walked(*label) || !g_hash_table_add(seen, *label))
            continue;
        g_autofree char *place = g_build_filename(source.path, *label, NULL);
        SmewFound *found = smew_found_new(place, place, *label);
        found->named.source = &source;
        found->is_walked = TRUE;
        g_ptr_array_add(files, found);
    }
    source.file_count = files->len;
    SmewPlan *plan = smew_plan_new(files);
    g_hash_table_remove_all(seen);
    for (guint i = 0; i < files->len; i++) {
        const SmewFound *found = files->pdata[i];
        g_assert(g_utf8_validate(found->named.name, -1, NULL));
        g_assert(g_hash_table_add(seen, found->named.name));
        json_object_put(smew_stem_partition(found));
    }
    smew_plan_free(plan);
    return 0;
}
