#include "sql-worker/read/delta/log.h"

#include "sql-worker/duckdb/rows.h"
#include "sql-worker/read/delta/columns.h"
#include "sql-worker/read/held.h"
#include "sql-worker/read/parquet/files.h"

enum { MAX_DEPTH = 200, NEWEST_READER = 3 };

/* What a reader may be asked to know. Deletion vectors, column mapping and variants are often
 * allowed and not used, so they are judged by the files and the columns. */
static const char *const known_features[] = {"columnMapping",        "deletionVectors",
                                             "timestampNtz",         "v2Checkpoint",
                                             "vacuumProtocolCheck",  "typeWidening",
                                             "typeWidening-preview", "variantType",
                                             "variantType-preview",  NULL};

struct SmewDeltaLog {
    json_object *live;     /* {path, partition, has_deletions}, by path and deletion vector */
    json_object *sidecars; /* the names of those that are yet to be read */
    json_object *protocol, *metadata;
};

SmewDeltaLog *smew_delta_log_new(void)
{
    SmewDeltaLog *log = g_new0(SmewDeltaLog, 1);
    log->live = json_object_new_object();
    log->sidecars = json_object_new_object();
    return log;
}

void smew_delta_log_free(SmewDeltaLog *log)
{
    if (log == NULL)
        return;
    json_object *parts[] = {log->live, log->sidecars, log->protocol, log->metadata};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        json_object_put(parts[i]);
    g_free(log);
}

/* A path in the log is a URI. */
static char *path_of(json_object *action)
{
    const char *uri = smew_json_text(action, "path");
    uri = uri ? uri : "";
    char *path = g_uri_unescape_string(g_str_has_prefix(uri, "file:") ? uri + 5 : uri, NULL);
    return path ? path : g_strdup(uri);
}

static void change_file(SmewDeltaLog *log, json_object *action, gboolean adds)
{
    json_object *vector = smew_json_get(action, "deletionVector");
    const char *deletions = smew_json_text(vector, "pathOrInlineDv");
    g_autofree char *path = path_of(action);
    g_autofree char *key =
        g_strdup_printf("%s\n%s@%" G_GINT64_FORMAT, path, deletions ? deletions : "",
                        smew_json_int(vector, "offset", 0));
    if (!adds) {
        json_object_object_del(log->live, key);
        return;
    }
    json_object *file = smew_json_set(log->live, key, json_object_new_object());
    json_object *values = smew_json_get(action, "partitionValues");
    smew_json_set_text(file, "path", path);
    if (json_object_is_type(values, json_type_object) && json_object_object_length(values) > 0)
        smew_json_set(file, "partition", json_object_get(values));
    if (deletions != NULL && smew_json_int(vector, "cardinality", 1) != 0)
        smew_json_set_bool(file, "has_deletions", TRUE);
}

static void apply(SmewDeltaLog *log, const char *name, json_object *action, gboolean is_checkpoint)
{
    json_object **latest = g_str_equal(name, "protocol")   ? &log->protocol
                           : g_str_equal(name, "metaData") ? &log->metadata
                                                           : NULL;
    if (!json_object_is_type(action, json_type_object))
        return;
    if (latest != NULL) {
        json_object_put(*latest);
        *latest = json_object_get(action);
    } else if (g_str_equal(name, "sidecar")) {
        g_autofree char *path = path_of(action), *file = g_path_get_basename(path);
        smew_json_set_bool(log->sidecars, file, TRUE);
    } else if (g_str_equal(name, "add") || (g_str_equal(name, "remove") && !is_checkpoint)) {
        change_file(log, action, g_str_equal(name, "add"));
    }
}

gboolean smew_delta_log_add_lines(SmewDeltaLog *log, const char *text, size_t length,
                                  gboolean is_checkpoint)
{
    for (const char *line = text, *end; line < text + length; line = end + 1) {
        end = memchr(line, '\n', text + length - line);
        end = end ? end : text + length;
        if (end - line <= (*line == '\r'))
            continue;
        g_autoptr(json_object) actions = smew_json_parse(line, end - line, MAX_DEPTH, NULL);
        if (!json_object_is_type(actions, json_type_object))
            return FALSE;
        json_object_object_foreach (actions, name, action)
            apply(log, name, action, is_checkpoint);
    }
    return TRUE;
}

static gboolean add_json(SmewDeltaLog *log, const SmewInputFile *file)
{
    g_autofree char *text = g_malloc(file->size);
    return file->size > 0 && smew_file_read(file, 0, text, file->size) == file->size &&
           smew_delta_log_add_lines(log, text, file->size,
                                    strstr(file->label, "checkpoint") != NULL);
}

/* A checkpoint has a column for each kind of action. Writers leave those of another kind NULL, or
 * fill them with NULLs. */
static gboolean add_parquet(SmewDeltaLog *log, const SmewInputFile *file, SmewDb db)
{
    g_autofree char *relation = smew_parquet_relation(file);
    g_autofree char *sql = g_strconcat(
        "SELECT to_json(COLUMNS('^(add|metaData|protocol|sidecar)$'))::VARCHAR AS \"\\0\" FROM ",
        relation, NULL);
    g_autoptr(GError) failure = NULL;
    g_autoptr(SmewRows) rows = smew_rows_open(db, sql, &failure);
    g_autoptr(GString) text = g_string_new(NULL);
    while (rows != NULL && smew_rows_next(rows, &failure)) {
        for (size_t i = 0; i < smew_rows_width(rows); i++) {
            if (smew_rows_text(rows, i, g_string_truncate(text, 0)) == SMEW_VALUE_NULL)
                continue;
            g_autoptr(json_object) action = smew_json_parse(text->str, -1, MAX_DEPTH, NULL);
            if (action == NULL)
                return FALSE;
            if (smew_json_get(action, "path") || smew_json_get(action, "schemaString") ||
                smew_json_get(action, "minReaderVersion"))
                apply(log, smew_rows_name(rows, i), action, TRUE);
        }
    }
    return failure == NULL;
}

static gboolean fail_damaged(const char *what, GError **error)
{
    return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                     "The log of this Delta table is damaged, so its rows are not known: %s. Copy "
                     "the whole of _delta_log again.",
                     what);
}

gboolean smew_delta_log_add_files(SmewDeltaLog *log, const SmewInput *input, SmewDb db,
                                  GError **error)
{
    for (size_t i = 0; i < input->file_count; i++) {
        const SmewInputFile *file = &input->files[i];
        g_autofree char *name = g_path_get_basename(file->label);
        if (strstr(file->label, "/_sidecars/") != NULL && !smew_json_get(log->sidecars, name))
            continue;
        json_object_object_del(log->sidecars, name);
        g_autofree char *what = g_strconcat(file->label, " cannot be read", NULL);
        if (!(g_str_has_suffix(name, ".json") ? add_json(log, file) : add_parquet(log, file, db)))
            return fail_damaged(what, error);
    }
    return json_object_object_length(log->sidecars) == 0 ||
           fail_damaged("a file of _sidecars is missing", error);
}

static gboolean check_protocol(json_object *protocol, GError **error)
{
    if (smew_json_int(protocol, "minReaderVersion", G_MAXINT) > NEWEST_READER)
        return smew_delta_refuse("a newer version of the protocol", error);
    SMEW_JSON_EACH (feature, smew_json_get(protocol, "readerFeatures")) {
        const char *name = feature ? json_object_get_string(feature) : "";
        g_autofree char *what = g_strconcat("the feature ", name, NULL);
        if (!g_strv_contains(known_features, name))
            return smew_delta_refuse(what, error);
    }
    return TRUE;
}

/* The mode counts only where the protocol says so. */
static const char *mapping_of(const SmewDeltaLog *log)
{
    gboolean counts = smew_json_int(log->protocol, "minReaderVersion", 0) == 2;
    SMEW_JSON_EACH (feature, smew_json_get(log->protocol, "readerFeatures"))
        counts |= g_strcmp0(json_object_get_string(feature), "columnMapping") == 0;
    const char *mode =
        smew_json_text(smew_json_get(log->metadata, "configuration"), "delta.columnMapping.mode");
    return counts && mode != NULL ? mode : "none";
}

json_object *smew_delta_log_state(const SmewDeltaLog *log, GError **error)
{
    if (log->protocol == NULL || smew_json_text(log->metadata, "schemaString") == NULL)
        return fail_damaged("it names no protocol or no columns", error), NULL;
    g_autoptr(json_object) state = json_object_new_object();
    json_object *declared = smew_json_set(state, "declared", json_object_new_object());
    smew_json_set_text(declared, "schema", smew_json_text(log->metadata, "schemaString"));
    smew_json_set_text(declared, "mapping", mapping_of(log));
    smew_json_set(declared, "partitions",
                  json_object_get(smew_json_get(log->metadata, "partitionColumns")));
    g_autoptr(json_object) columns =
        check_protocol(log->protocol, error) ? smew_delta_columns(declared, error) : NULL;
    if (columns == NULL)
        return NULL;
    json_object *live = smew_json_set(state, "live", json_object_new_array());
    json_object_object_foreach (log->live, key, file) {
        if (smew_json_bool(file, "has_deletions"))
            return smew_delta_refuse("deletion vectors", error), NULL;
        if (strstr(key, "://") != NULL)
            return smew_delta_refuse("files that lie elsewhere", error), NULL;
        smew_json_push(live, json_object_get(file));
    }
    return g_steal_pointer(&state);
}
