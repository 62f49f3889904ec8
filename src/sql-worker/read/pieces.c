#include "sql-worker/read/pieces.h"

#include "base/kinds.h"
#include "base/notes.h"
#include "base/text.h"

enum { MOST_DIGITS = 38, COLUMNS_NAMED = 12 };

typedef struct {
    const char *name;
    gboolean is_own;
    const char **types; /* in each piece; NULL where it lacks the column */
    char *type;         /* of the table, if the pieces differ */
} Column;

static void clear_piece(gpointer data)
{
    g_free(((SmewPiece *)data)->query);
    json_object_put(((SmewPiece *)data)->columns);
}

GArray *smew_pieces_new(void)
{
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(SmewPiece));
    g_array_set_clear_func(pieces, clear_piece);
    return pieces;
}

static void free_column(gpointer data)
{
    Column *column = data;
    g_free(column->types);
    g_free(column->type);
    g_free(column);
}

static int own_first(gconstpointer a, gconstpointer b)
{
    return (*(Column *const *)b)->is_own - (*(Column *const *)a)->is_own;
}

static GPtrArray *match_columns(const GArray *pieces)
{
    GPtrArray *columns = g_ptr_array_new_with_free_func(free_column);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < pieces->len; i++) {
        const SmewPiece *piece = &g_array_index(pieces, SmewPiece, i);
        SMEW_JSON_EACH (its, piece->columns) {
            g_autofree char *key = g_ascii_strdown(smew_json_text(its, "name"), -1);
            Column *column = g_hash_table_lookup(by_name, key);
            if (column == NULL) {
                column = g_new(Column, 1);
                *column = (Column){smew_json_text(its, "name"), its_index < piece->own,
                                   g_new0(const char *, pieces->len), NULL};
                g_ptr_array_add(columns, column);
                g_hash_table_insert(by_name, g_steal_pointer(&key), column);
            }
            column->types[i] = smew_json_text(its, "type");
        }
    }
    g_ptr_array_sort(columns, own_first);
    return columns;
}

/* Whether some row of the piece meets `condition`, or the engine cannot tell. */
static gboolean has_row(SmewDb db, const GArray *pieces, guint index, const char *condition)
{
    g_autoptr(json_object) rows =
        smew_db_select(db, NULL, "SELECT 1 FROM (%s) WHERE %s LIMIT 1",
                       g_array_index(pieces, SmewPiece, index).query, condition);
    return rows == NULL || smew_json_length(rows) > 0;
}

static gboolean keep_match(const GMatchInfo *match, G_GNUC_UNUSED GString *out, gpointer scale)
{
    g_autofree char *digits = g_match_info_fetch(match, 1);
    *(guint64 *)scale = MAX(*(guint64 *)scale, g_ascii_strtoull(digits, NULL, 10));
    return FALSE;
}

/* The engine's own choice, but for two cases where it drops digits: it cuts a decimal's scale to
 * stay within its precision, and it takes FLOAT over a long integer. Owned. */
static char *common_type(SmewDb db, const GPtrArray *types)
{
    g_autoptr(GRegex) decimal = g_regex_new("\\bDECIMAL\\([0-9]+, ?([0-9]+)\\)", 0, 0, NULL);
    g_autoptr(GString) all = g_string_new(NULL);
    guint64 scale = 0, kept = 0;
    for (guint i = 0; i < types->len; i++) {
        const char *type = types->pdata[i];
        g_free(g_regex_replace_eval(decimal, type, -1, 0, 0, keep_match, &scale, NULL));
        g_string_append_printf(all, "%sSELECT NULL::%s", i ? " UNION ALL " : "(",
                               smew_type_is(type, SMEW_IS_REAL) ? "DOUBLE" : type);
    }
    g_autoptr(json_object) columns = smew_db_columns(db, g_string_append_c(all, ')')->str, NULL);
    const char *chosen = columns ? smew_json_text(smew_json_at(columns, 0), "type") : "VARCHAR";
    g_free(g_regex_replace_eval(decimal, chosen, -1, 0, 0, keep_match, &kept, NULL));
    g_autofree char *widest = g_strdup_printf("DECIMAL(%d,%lu)", MOST_DIGITS, scale);
    return kept < scale ? g_regex_replace_literal(decimal, chosen, -1, 0, widest, 0, NULL)
                        : g_strdup(chosen);
}

static gboolean changes_a_value(SmewDb db, const GArray *pieces, const Column *column)
{
    g_autofree char *name = smew_sql_name(column->name);
    for (guint i = 0; i < pieces->len && !smew_type_is(column->type, SMEW_IS_TEXT); i++) {
        const char *type = column->types[i];
        if (type == NULL || g_str_equal(type, column->type) ||
            (smew_type_is(type, SMEW_IS_INTEGER) && smew_type_is(column->type, SMEW_IS_INTEGER)))
            continue;
        g_autofree char *differs =
            g_strdup_printf("TRY_CAST(TRY_CAST(%s AS %s) AS %s) IS DISTINCT FROM %s", name,
                            column->type, type, name);
        if (has_row(db, pieces, i, differs))
            return TRUE;
    }
    return FALSE;
}

/* The column's different types. With `db`, only those of the pieces where it has a value. */
static GPtrArray *list_types(const Column *column, const GArray *pieces, SmewDb db)
{
    GPtrArray *types = g_ptr_array_new();
    g_autofree char *name = smew_sql_name(column->name);
    g_autofree char *is_filled = g_strconcat(name, " IS NOT NULL", NULL);
    for (guint i = 0; i < pieces->len; i++)
        if (column->types[i] != NULL &&
            !g_ptr_array_find_with_equal_func(types, column->types[i], g_str_equal, NULL) &&
            (db == NULL || has_row(db, pieces, i, is_filled)))
            g_ptr_array_add(types, (gpointer)column->types[i]);
    return types;
}

static void choose_type(SmewLoad *load, const GArray *pieces, Column *column)
{
    g_autoptr(GPtrArray) declared = list_types(column, pieces, NULL);
    if (declared->len == 1)
        return;
    g_autoptr(GPtrArray) types = list_types(column, pieces, load->db);
    if (types->len <= 1) {
        column->type = g_strdup((types->len ? types : declared)->pdata[0]);
        return;
    }
    column->type = common_type(load->db, types);
    if (changes_a_value(load->db, pieces, column)) {
        g_free(column->type);
        column->type = g_strdup("VARCHAR");
    }
    g_autofree char *list = smew_text_list(types, types->len);
    if (smew_type_is(column->type, SMEW_IS_TEXT))
        smew_note_about(smew_notes_add(smew_notes_of(load->facts), "types_differ",
                                       "%s: its files give %s different types (%s), and only text "
                                       "holds every value. Cast it to calculate or sort.",
                                       load->name, column->name, list),
                        column->name);
}

static void note_lacking(SmewLoad *load, const GPtrArray *columns, guint piece_count)
{
    g_autoptr(GPtrArray) lacking = g_ptr_array_new();
    for (guint i = 0; i < columns->len; i++) {
        const Column *column = columns->pdata[i];
        guint having = 0;
        while (having < piece_count && column->types[having] != NULL)
            having++;
        if (column->is_own && having < piece_count)
            g_ptr_array_add(lacking, (gpointer)column->name);
    }
    if (lacking->len == 0)
        return;
    g_autofree char *list = smew_text_list(lacking, COLUMNS_NAMED);
    json_object *note = smew_notes_add(
        smew_notes_of(load->facts), "columns_differ",
        "%s: some of its files lack %s, so their rows have NULL there.", load->name, list);
    for (guint i = 0; i < lacking->len; i++)
        smew_note_about(note, lacking->pdata[i]);
}

static void append_piece(GString *sql, const GPtrArray *columns, const GArray *pieces, guint index)
{
    const char *before = index ? " UNION ALL BY NAME SELECT " : "SELECT ";
    for (guint i = 0; i < columns->len; i++) {
        const Column *column = columns->pdata[i];
        /* The first piece sets the order of the columns. */
        if (column->types[index] == NULL && index > 0)
            continue;
        g_autofree char *name = smew_sql_name(column->name);
        g_string_append_printf(sql, "%s%s", before, column->types[index] ? name : "NULL");
        if (column->type != NULL)
            g_string_append_printf(sql, "::%s", column->type);
        g_string_append_printf(sql, " AS %s", name);
        before = ", ";
    }
    g_string_append_printf(sql, " FROM (%s)", g_array_index(pieces, SmewPiece, index).query);
}

gboolean smew_pieces_create(SmewLoad *load, const GArray *pieces, gboolean as_table, GError **error)
{
    g_autoptr(GPtrArray) columns = match_columns(pieces);
    g_autoptr(GString) sql = g_string_new(NULL);
    for (guint i = 0; i < columns->len; i++) {
        Column *column = columns->pdata[i];
        choose_type(load, pieces, column);
        for (guint j = 0; column->types[0] == NULL && column->type == NULL; j++)
            column->type = g_strdup(column->types[j]);
    }
    note_lacking(load, columns, pieces->len);
    for (guint i = 0; i < pieces->len && pieces->len > 1; i++)
        append_piece(sql, columns, pieces, i);
    return smew_db_run(load->db, error, "CREATE %s %s AS %s", as_table ? "TABLE" : "VIEW",
                       load->target,
                       sql->len ? sql->str : g_array_index(pieces, SmewPiece, 0).query);
}

char *smew_pieces_own_columns(const GArray *pieces)
{
    g_autoptr(GPtrArray) columns = match_columns(pieces);
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < columns->len && ((Column *)columns->pdata[i])->is_own; i++) {
        g_autofree char *name = smew_sql_name(((Column *)columns->pdata[i])->name);
        g_string_append_printf(list, "%s%s", i ? ", " : "", name);
    }
    return g_string_free(list, FALSE);
}
