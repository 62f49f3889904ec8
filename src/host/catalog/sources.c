/* sources.c: a source is stored as {path, name, part?, options, order, without?}. `order` keeps the
 * first of two sources in possession of a name that both want. */
#include "base/notes.h"
#include "host/catalog/plan/found.h"
#include "host/catalog/project.h"
#include "os/files.h"

#define KIND "source"

static int by_order(const void *a, const void *b)
{
    gint64 left = smew_json_int(*(json_object *const *)a, "order", 0);
    gint64 right = smew_json_int(*(json_object *const *)b, "order", 0);
    return (left > right) - (left < right);
}

/* A path keeps its bytes, UTF-8 or not. */
static void set_path(json_object *record, const char *key, const char *path)
{
    smew_json_set(record, key, json_object_new_string(path));
}

static gboolean is_plain(json_object *record)
{
    return smew_json_text(record, "name") == NULL && smew_json_text(record, "part") == NULL;
}

/* What is remembered of a PATH goes into the PATH's own record. */
static gboolean correct_paths(json_object *paths, json_object *stored)
{
    static const char *const members[] = {"id", "options", "without"};
    gboolean is_path = FALSE;
    SMEW_JSON_EACH (path, is_plain(stored) ? paths : NULL) {
        if (!smew_json_bool(path, "given") ||
            !smew_json_is(path, "real", smew_json_text(stored, "path")))
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
            smew_json_set(path, members[i], json_object_get(smew_json_get(stored, members[i])));
        is_path = TRUE;
    }
    return is_path;
}

json_object *smew_catalog_sources(SmewCatalog *catalog, GError **error)
{
    g_autoptr(json_object) rows = smew_state_list(catalog->state, KIND, NULL, error);
    g_rec_mutex_lock(&catalog->lock);
    json_object *records = smew_json_copy(catalog->paths);
    g_rec_mutex_unlock(&catalog->lock);
    SMEW_JSON_EACH (record, records) {
        g_autofree char *real = smew_files_resolve(smew_json_text(record, "path"));
        set_path(record, "real", real);
    }
    g_autoptr(json_object) remembered = json_object_new_array();
    SMEW_JSON_EACH (row, rows) {
        json_object *record = smew_json_get(row, "body");
        if (smew_json_text(record, "path") == NULL)
            continue;
        set_path(record, "id", smew_json_text(row, "id"));
        set_path(record, "real", smew_json_text(record, "path"));
        if (!correct_paths(records, record))
            smew_json_push(remembered, json_object_get(record));
    }
    json_object_array_sort(remembered, by_order);
    SMEW_JSON_EACH (record, remembered)
        smew_json_push(records, json_object_get(record));
    return records;
}

gboolean smew_catalog_connect(SmewCatalog *catalog, json_object *record, GError **error)
{
    static const char *const members[] = {"name", "part", "options", "without"};
    const char *real = smew_json_text(record, "real"), *name = smew_json_text(record, "name");
    g_autoptr(json_object) stored = json_object_new_object();
    set_path(stored, "path", real);
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        if (smew_json_get(record, members[i]) != NULL)
            smew_json_set(stored, members[i], json_object_get(smew_json_get(record, members[i])));
    smew_json_set_int(stored, "order", smew_json_int(record, "order", g_get_real_time()));
    g_autofree char *id =
        smew_json_text(record, "id")
            ? g_strdup(smew_json_text(record, "id"))
            : g_strjoin("\n", real, name ? name : "", smew_json_text(record, "part"), NULL);
    return smew_state_put(catalog->state, KIND, id, stored, error);
}

gboolean smew_catalog_remove(SmewCatalog *catalog, json_object *record, GError **error)
{
    const char *id = smew_json_text(record, "id");
    if (id != NULL && !smew_state_remove(catalog->state, KIND, id, error))
        return FALSE;
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&catalog->lock);
    for (size_t i = smew_json_length(catalog->paths); smew_json_bool(record, "given") && i-- > 0;)
        if (smew_json_is(smew_json_at(catalog->paths, i), "path", smew_json_text(record, "path")))
            json_object_array_del_idx(catalog->paths, i, 1);
    return TRUE;
}

static gboolean is_same_name(const char *a, const char *b)
{
    g_autofree char *left = a ? smew_names_from(a) : NULL, *right = b ? smew_names_from(b) : NULL;
    return g_strcmp0(left, right) == 0;
}

/* What is known of the path that a connect names. */
typedef struct {
    json_object *same;   /* its record under the same name, or under none */
    json_object *latest; /* its newest record under any name */
    guint count;
    gboolean is_covered; /* a source without a name holds it */
} Earlier;

static Earlier find_earlier(json_object *records, const SmewConnect *connect, const char *name)
{
    Earlier earlier = {0};
    SMEW_JSON_EACH (record, records) {
        const char *real = smew_json_text(record, "real"), *own = smew_json_text(record, "name");
        const char *part = smew_json_text(record, "part");
        earlier.is_covered |= own == NULL && smew_files_within(connect->path, real);
        if (!g_str_equal(real, connect->path))
            continue;
        if (is_same_name(own, name) && (name != NULL || g_strcmp0(part, connect->part) == 0))
            earlier.same = record;
        if (g_strcmp0(part, connect->part) == 0) {
            earlier.latest = record;
            earlier.count++;
        }
    }
    return earlier;
}

static char *plain_name(const SmewConnect *connect)
{
    g_autoptr(SmewFound) file = smew_found_new(connect->path, connect->path, "");
    g_autofree char *inner = connect->part ? smew_names_from(connect->part) : NULL;
    return file->format ? g_strjoin("_", file->key, inner, NULL) : NULL;
}

static gboolean is_second_range(json_object *record, const SmewConnect *connect)
{
    const char *first = smew_json_text(smew_json_get(record, "options"), "range");
    const char *second = smew_json_text(connect->options, "range");
    return first != NULL && second != NULL && g_ascii_strcasecmp(first, second) != 0;
}

/* Other cells have another header and other columns, but the same spelling. */
static json_object *keys_to_inherit(json_object *record, const SmewConnect *connect)
{
    json_object *keys = json_object_new_object(), *earlier = smew_json_get(record, "options");
    gboolean is_elsewhere =
        smew_json_text(connect->options, "range") || smew_json_text(connect->options, "header_row");
    if (earlier == NULL)
        return keys;
    json_object_object_foreach (earlier, key, value) {
        if (!is_elsewhere || !(g_str_equal(key, "range") || g_str_equal(key, "header_row") ||
                               g_str_has_prefix(key, "type.")))
            smew_json_set(keys, key, json_object_get(value));
    }
    return keys;
}

static json_object *new_record(const SmewConnect *connect, const char *name, json_object *like)
{
    json_object *record = json_object_new_object();
    set_path(record, "path", connect->path);
    set_path(record, "real", connect->path);
    smew_json_set_text(record, "name", name);
    smew_json_set(record, "options", keys_to_inherit(like, connect));
    return record;
}

static void set_keys(json_object *record, const SmewConnect *connect, json_object *notes)
{
    if (smew_json_get(record, "options") == NULL)
        smew_json_set(record, "options", json_object_new_object());
    json_object *keys = smew_json_get(record, "options");
    json_object_object_foreach (connect->options, key, value) {
        json_object *old = smew_json_get(keys, key);
        if (old != NULL && smew_json_text(record, "id") && !json_object_equal(old, value))
            smew_notes_add(notes, "key_replaced",
                           "This source's %s was %s. To read it both ways, connect it under "
                           "another name.",
                           key, json_object_get_string(old));
        if (value != NULL)
            smew_json_set(keys, key, json_object_get(value));
        else
            json_object_object_del(keys, key);
    }
}

json_object *smew_catalog_prepare(SmewCatalog *catalog, const SmewConnect *connect,
                                  json_object *notes, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(json_object) records = smew_catalog_sources(catalog, &failure);
    if (failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    g_autofree char *plain = plain_name(connect), *name = g_strdup(connect->name);
    Earlier earlier = find_earlier(records, connect, name);
    /* The name that it has anyway means that very table. */
    if (name != NULL && earlier.same == NULL && earlier.is_covered && is_same_name(name, plain)) {
        g_clear_pointer(&name, g_free);
        earlier = find_earlier(records, connect, NULL);
    }
    if (name == NULL && earlier.same == NULL && !earlier.is_covered && earlier.count == 1)
        earlier.same = earlier.latest;
    if (connect->name == NULL && plain != NULL && is_second_range(earlier.same, connect)) {
        const char *first = smew_json_text(earlier.same, "name");
        g_autofree char *range = smew_names_from(smew_json_text(connect->options, "range"));
        name = g_strjoin("_", first ? first : plain, range, NULL);
        smew_notes_add(notes, "range_added",
                       "This range is a further table, %s. To move the range of %s instead, give "
                       "that as `name`.",
                       name, first ? first : plain);
        earlier = find_earlier(records, connect, name);
    }
    json_object *record = earlier.same ? json_object_get(earlier.same)
                                       : new_record(connect, name, name ? earlier.latest : NULL);
    if (connect->part != NULL)
        smew_json_set_text(record, "part", connect->part);
    json_object_object_del(record, "without");
    set_keys(record, connect, notes);
    return record;
}
