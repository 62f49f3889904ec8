#include "sql-worker/read/engine_read.h"

#include "base/notes.h"
#include "base/text.h"
#include "sql-worker/read/cast.h"
#include "sql-worker/read/overlap.h"
#include "sql-worker/read/partitions.h"
#include "sql-worker/read/pieces.h"
#include "sql-worker/read/stand_ins.h"

enum { LONGEST_REASON = 400 };

gboolean smew_engine_read_blame(const SmewInputFile *file, GError **error)
{
    if (error == NULL || !g_error_matches(*error, SMEW_ERROR, SMEW_ERROR_QUERY_FAILED))
        return FALSE;
    g_autoptr(GError) cause = g_steal_pointer(error);
    cause->message[strcspn(cause->message, "\n")] = '\0'; /* the rest quotes smew's own SQL */
    g_autofree char *reason = smew_text_shorten(cause->message, LONGEST_REASON);
    return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE, "%s cannot be read. %s", file->label,
                     reason);
}

json_object *smew_engine_read_columns(SmewDb db, const SmewInputFile *file, const char *relation,
                                      GError **error)
{
    json_object *columns = smew_db_columns(db, relation, error);
    if (columns == NULL)
        smew_engine_read_blame(file, error);
    return columns;
}

static gboolean has_column(json_object *columns, const char *name)
{
    SMEW_JSON_EACH (column, columns)
        if (g_ascii_strcasecmp(smew_json_text(column, "name"), name) == 0)
            return TRUE;
    return FALSE;
}

static gboolean group_has(gconstpointer group, gconstpointer name)
{
    return has_column(((const SmewGroup *)group)->columns, name);
}

static char *source_file_name(const GPtrArray *groups)
{
    char *name = g_strdup("source_file");
    for (guint suffix = 2;
         g_ptr_array_find_with_equal_func((GPtrArray *)groups, name, group_has, NULL); suffix++) {
        g_free(name);
        name = g_strdup_printf("source_file_%u", suffix);
    }
    return name;
}

/* The columns that a merged table adds, as smew_partitions_of() gives them. */
static json_object *added_columns(SmewLoad *load, const GPtrArray *groups, GError **error)
{
    json_object *added =
        load->input->merged ? smew_partitions_of(load, error) : json_object_new_array();
    if (added == NULL || !load->input->merged)
        return added;
    json_object *source = smew_json_push(added, json_object_new_object());
    g_autofree char *name = source_file_name(groups);
    smew_json_set_text(source, "name", name);
    smew_json_set_text(source, "type", "VARCHAR");
    json_object *labels = smew_json_set(source, "texts", json_object_new_array());
    for (size_t i = 0; i < load->input->file_count; i++)
        smew_json_push_text(labels, load->input->files[i].label);
    return added;
}

/* Gives whether a key changed a column's type. */
static gboolean append_own(GString *sql, const SmewGroup *group, const SmewKeys *keys)
{
    gboolean is_cast = FALSE;
    SMEW_JSON_EACH (column, group->columns) {
        g_autofree char *name = smew_sql_name(smew_json_text(column, "name"));
        const SmewTypeKey *key = smew_keys_type(keys, smew_json_text(column, "name"));
        g_autofree char *value =
            key ? smew_cast_by_key(name, smew_json_text(column, "type"), key) : NULL;
        g_string_append(sql, column_index ? ", " : "SELECT ");
        if (value != NULL)
            g_string_append_printf(sql, "%s AS ", value);
        g_string_append(sql, name);
        is_cast |= value != NULL;
    }
    return is_cast;
}

static void set_values(const SmewLoad *load, const SmewGroup *group, const char *column,
                       const char *value)
{
    g_autofree char *name = smew_sql_name(column);
    g_autofree char *query =
        g_strdup_printf("SELECT %s AS %s FROM (SELECT range::UBIGINT AS file_index FROM range(%u))",
                        value, name, group->files->len);
    smew_stand_in_set_values(load->target, column, query);
}

static gboolean add_piece(SmewLoad *load, const GPtrArray *groups, const SmewKeys *keys,
                          json_object *added, GArray *pieces, GError **error)
{
    const SmewGroup *group = groups->pdata[pieces->len];
    gboolean wants_stand_ins = groups->len == 1 && group->files->len > 1 && !load->copy;
    GString *sql = g_string_new(NULL);
    gboolean is_cast = append_own(sql, group, keys);
    g_autofree char *own = g_strdup_printf("(%s FROM %s)", sql->str, group->relation);
    json_object *columns =
        is_cast ? smew_db_columns(load->db, own, error) : smew_json_copy(group->columns);
    SMEW_JSON_EACH (column, added) {
        if (columns == NULL || has_column(columns, smew_json_text(column, "name")))
            continue;
        g_autofree char *name = smew_sql_name(smew_json_text(column, "name"));
        g_autofree char *value = smew_group_value(load->db, group, smew_json_get(column, "texts"),
                                                  smew_json_text(column, "type"));
        g_string_append_printf(sql, ", %s AS %s", value, name);
        smew_json_push(columns, json_object_get(column));
        if (wants_stand_ins && group->all_have_rows)
            set_values(load, group, smew_json_text(column, "name"), value);
    }
    if (wants_stand_ins && group->head != NULL) {
        g_autofree char *head = g_strdup_printf("%s FROM %s", sql->str, group->head);
        smew_stand_in_set_head(load->target, head);
    }
    g_string_append_printf(sql, " FROM %s", group->relation);
    SmewPiece piece = {g_string_free(sql, FALSE), columns, smew_json_length(group->columns)};
    g_array_append_val(pieces, piece);
    return columns != NULL;
}

static void note_unused_keys(SmewLoad *load, const SmewKeys *keys, const GArray *pieces)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < pieces->len; i++)
        SMEW_JSON_EACH (column, g_array_index(pieces, SmewPiece, i).columns)
            g_ptr_array_add(names, (gpointer)smew_json_text(column, "name"));
    smew_keys_note_unused(keys, names, load->name, smew_notes_of(load->facts));
}

gboolean smew_engine_read_groups(SmewLoad *load, const GPtrArray *groups, GError **error)
{
    g_auto(SmewKeys) keys = {0};
    if (!smew_keys_read(load->input->options, &keys, error))
        return FALSE;
    g_autoptr(json_object) added = added_columns(load, groups, error);
    g_autoptr(GArray) pieces = smew_pieces_new();
    for (guint i = 0; added != NULL && i < groups->len; i++)
        if (!add_piece(load, groups, &keys, added, pieces, error))
            return smew_engine_read_blame(load->input->files, error);
    if (added == NULL)
        return FALSE;
    note_unused_keys(load, &keys, pieces);
    smew_json_set_bool(load->facts, "reads_files", !load->copy);
    return smew_pieces_create(load, pieces, load->copy, error) ||
           smew_engine_read_blame(load->input->files, error);
}

static char *own_columns(const GPtrArray *groups)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(SmewPiece));
    for (guint i = 0; i < groups->len; i++) {
        json_object *columns = ((SmewGroup *)groups->pdata[i])->columns;
        g_array_append_vals(pieces, &(SmewPiece){NULL, columns, smew_json_length(columns)}, 1);
    }
    return smew_pieces_own_columns(pieces);
}

gboolean smew_engine_read_survey(SmewLoad *load, const GPtrArray *groups, GError **error)
{
    /* With a plan, the facts come back at the next load. */
    if (smew_json_get(load->facts, "plan") != NULL)
        return TRUE;
    g_autoptr(json_object) rows =
        smew_db_select(load->db, error, "SELECT count(*) FROM %s", load->target);
    if (rows == NULL)
        return smew_engine_read_blame(load->input->files, error);
    gint64 count = json_object_get_int64(smew_json_at(smew_json_at(rows, 0), 0));
    smew_json_set_int(load->facts, "row_count", count);
    if (!load->input->merged)
        return TRUE;
    smew_json_set_bool(load->facts, "plan", TRUE);
    g_autofree char *own = own_columns(groups);
    g_autofree char *source_file = source_file_name(groups);
    return smew_overlap_note(load, own, source_file, count, error) ||
           smew_engine_read_blame(load->input->files, error);
}

gboolean smew_engine_read_create(SmewLoad *load, const GPtrArray *queries, gboolean as_table,
                                 GError **error)
{
    g_autoptr(GPtrArray) groups = smew_groups_new();
    for (guint i = 0; i < queries->len; i++) {
        SmewGroup *group = smew_groups_add(groups);
        g_array_append_val(group->files, i);
        group->relation = g_strdup_printf("(%s)", (const char *)queries->pdata[i]);
        group->columns =
            smew_engine_read_columns(load->db, &load->input->files[i], group->relation, error);
        if (group->columns == NULL)
            return FALSE;
    }
    SmewLoad created = *load;
    created.copy = as_table;
    return smew_engine_read_groups(&created, groups, error) &&
           smew_engine_read_survey(load, groups, error);
}
