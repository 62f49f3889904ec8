#include "host/catalog/plan/found.h"

#include "base/text.h"

const SmewFormat smew_format_delta = {.extension = "", .kind = "delta"};

static SmewFound *new_found(const char *place, const char *path, const char *label, char *key)
{
    SmewFound *found = g_new0(SmewFound, 1);
    found->place = g_strdup(place);
    found->path = g_strdup(path);
    found->label = g_str_is_ascii(label) ? g_strdup(label) : g_utf8_make_valid(label, -1);
    found->key = key;
    found->named = (SmewNamed){.folder = found->place,
                               .folder_length = smew_names_parent(place, strlen(place)),
                               .file = found};
    return found;
}

SmewFound *smew_found_new(const char *place, const char *path, const char *label)
{
    g_autofree char *stem = NULL;
    const SmewFormat *format = smew_format_of(place, &stem);
    if (format == NULL) {
        stem = g_path_get_basename(place);
        char *dot = strchr(stem, '.');
        while (dot != NULL && !g_ascii_isalpha(dot[1]))
            dot = strchr(dot + 1, '.');
        if (dot != NULL)
            *dot = '\0';
    }
    SmewFound *found = new_found(place, path, label, smew_names_from(stem));
    found->format = format;
    return found;
}

SmewFound *smew_found_new_folder(const char *path, const char *label)
{
    SmewFound *found = new_found(path, path, label, smew_names_from_folder(path, strlen(path)));
    found->is_folder = TRUE;
    return found;
}

void smew_found_free(SmewFound *found)
{
    if (found == NULL)
        return;
    char *texts[] = {found->place,     found->path,      found->member,       found->label,
                     found->key,       found->why_stray, found->named.wanted, found->named.name,
                     found->stem.base, found->stem.mark, found->stem.period,  found->stem.within};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_clear_pointer(&found->tables, g_ptr_array_unref);
    g_free(found);
}

SmewTableFile smew_found_file(const SmewFound *found)
{
    return (SmewTableFile){found->path, found->label, found->member, .kind = found->format->kind};
}

char *smew_named_identity(const SmewNamed *named, const char *part)
{
    const SmewFound *file = named->file;
    const char *inner = file == NULL ? named->wanted : file->member ? file->member : "";
    const char *given = named->source && named->source->name ? named->source->name : "";
    return g_strjoin("\n", file ? file->path : named->group->folder, inner, given, part ? part : "",
                     NULL);
}

gboolean smew_found_may_merge(const SmewFound *found)
{
    const char *kind = found->format->kind;
    return !found->is_folder && !found->format->is_archive && !g_str_equal(kind, "sqlite") &&
           !g_str_equal(kind, "duckdb");
}

/* As smew_text_identifier(), which takes many times as long for each file of a large folder. */
static char *ascii_identifier(const char *text)
{
    char *name = g_malloc(strlen(text) + 1), *end = name;
    for (const char *c = text; *c != '\0'; c++) {
        if (g_ascii_isalnum(*c) && end > name && !g_ascii_isalnum(c[-1]))
            *end++ = '_';
        if (g_ascii_isalnum(*c))
            *end++ = g_ascii_tolower(*c);
    }
    *end = '\0';
    return name;
}

char *smew_names_from(const char *text)
{
    g_autofree char *name =
        g_str_is_ascii(text) ? ascii_identifier(text) : smew_text_identifier(text);
    return *name != '\0' ? g_steal_pointer(&name) : g_strdup("untitled");
}

size_t smew_names_parent(const char *path, size_t length)
{
    const char *slash = memrchr(path, '/', length);
    return slash ? (size_t)(slash - path) : 0;
}

char *smew_names_from_folder(const char *path, size_t length)
{
    size_t start = smew_names_parent(path, length);
    g_autofree char *last = g_strndup(path + start, length - start), *stem = NULL, *inner = NULL;
    const SmewFormat *format = smew_format_of(last, &stem);
    if (format != NULL && format->is_archive)
        return smew_names_from(smew_format_of(stem, &inner) ? inner : stem);
    return smew_names_from(last);
}
