#include "host/tools/profile_sample.h"

#include "base/kinds.h"
#include "base/text.h"
#include "host/remote/inputs.h"
#include <math.h>

enum { SAMPLE_ROWS = 100000, COLUMNS_AT_ONCE = 300 };
/* What the server gives for each column, after the count of rows. */
enum { FILLED, LEAST, GREATEST, MEAN, DEVIATION, FIGURE_COUNT };

static void add_figures(GString *list, json_object *column)
{
    g_autofree char *name = smew_sql_name(smew_json_text(column, "name"));
    const char *type = smew_json_text(column, "type");
    /* Text may be any type of the server's, and is ordered there in another way. */
    gboolean is_ordered = smew_type_is(type, SMEW_IS_NUMBER | SMEW_IS_DATED | SMEW_IS_TIME);
    g_string_append_printf(list, ", count(%s)", name);
    g_string_append_printf(list, is_ordered ? ", min(%1$s), max(%1$s)" : ", 0, 0", name);
    g_string_append_printf(list,
                           smew_type_is(type, SMEW_IS_NUMBER)
                               ? ", avg(CAST(%1$s AS DOUBLE PRECISION)), "
                                 "stddev_samp(CAST(%1$s AS DOUBLE PRECISION))"
                               : ", 0, 0",
                           name);
}

/* One row: the count of rows, then each column's figures. A select list has a limit. */
static json_object *ask_figures(SmewTables *tables, const SmewTable *table, json_object *columns,
                                gint64 deadline, GError **error)
{
    g_autoptr(json_object) all = json_object_new_array();
    for (size_t first = 0; first < smew_json_length(columns); first += COLUMNS_AT_ONCE) {
        g_autoptr(GString) list = g_string_new("count(*)");
        for (size_t i = first; i < MIN(first + COLUMNS_AT_ONCE, smew_json_length(columns)); i++)
            add_figures(list, smew_json_at(columns, i));
        SmewBrought *row = smew_remote_fetch_part(tables, list->str, table, "", 0, deadline, error);
        g_autoptr(SmewSession) session =
            row ? smew_remote_hold(tables, table, row, NULL, error) : NULL;
        g_autofree char *name = smew_table_sql(table), *sql = g_strconcat("FROM ", name, NULL);
        g_autoptr(json_object) found =
            session ? smew_session_rows(session, sql, &(SmewLimits){0}, NULL, error) : NULL;
        if (found == NULL)
            return NULL;
        SMEW_JSON_EACH (figure, smew_json_at(smew_json_get(found, "rows"), 0))
            if (first == 0 || figure_index > 0)
                smew_json_push(all, json_object_get(figure));
    }
    return g_steal_pointer(&all);
}

SmewSession *smew_profile_sample_open(SmewTables *tables, const SmewTable *table,
                                      const SmewSessionOptions *options, json_object **figures,
                                      GError **error)
{
    gint64 deadline = smew_remote_deadline(tables, options), bytes = (gint64)SMEW_REMOTE_MIB << 20;
    gboolean is_large = smew_json_int(table->entry, "rows", 0) > SAMPLE_ROWS;
    g_autofree char *list = smew_remote_columns(tables, table, NULL, error);
    g_autofree char *head = g_strdup_printf("LIMIT %d", is_large ? 0 : SAMPLE_ROWS + 1);
    g_autoptr(SmewBrought) rows =
        list ? smew_remote_fetch_part(tables, list, table, head, bytes, deadline, error) : NULL;
    if (rows != NULL && (is_large || rows->fetched.rows > SAMPLE_ROWS || rows->fetched.has_more)) {
        if (!(*figures = ask_figures(tables, table, rows->fetched.columns, deadline, error)))
            return NULL;
        double count = MAX(1, json_object_get_double(smew_json_at(*figures, 0)));
        double share = (rows->fetched.has_more ? rows->fetched.rows / 2 : SAMPLE_ROWS) / count;
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_autofree char *some = g_strconcat(
            "WHERE random() < ", g_ascii_formatd(digits, sizeof digits, "%.9e", share), NULL);
        smew_brought_free(rows);
        rows = smew_remote_fetch_part(tables, list, table, some, bytes, deadline, error);
    }
    return rows ? smew_remote_hold(tables, table, g_steal_pointer(&rows), options, error) : NULL;
}

static void scale(json_object *object, const char *key, double factor)
{
    if (smew_json_get(object, key) != NULL)
        smew_json_set_int(object, key, llround((double)smew_json_int(object, key, 0) * factor));
}

/* The estimator of Haas and Stokes, which goes by how many values the sample has just once. */
static void estimate_distinct(SmewSession *session, const SmewTable *table, json_object *known,
                              json_object *column, double sampled, double filled)
{
    g_autofree char *name = smew_sql_name(smew_json_text(known, "name"));
    g_autofree char *from = smew_table_sql(table);
    g_autofree char *sql =
        g_strdup_printf("SELECT count(*) FROM (SELECT 1 FROM %s GROUP BY %s HAVING count(%s) = 1)",
                        from, name, name);
    g_autoptr(json_object) found = smew_session_rows(session, sql, &(SmewLimits){0}, NULL, NULL);
    double once =
        json_object_get_double(smew_json_at(smew_json_at(smew_json_get(found, "rows"), 0), 0));
    if (sampled > 0 && filled > 0)
        scale(column, "distinct", sampled / (sampled - once + once * sampled / filled));
}

/* A copy of the server's figure, in place of the sample's. */
static void take_figure(json_object *column, const char *key, json_object *figure)
{
    smew_json_set(column, key, json_object_get(figure));
}

void smew_profile_sample_widen(SmewSession *session, const SmewTable *table, json_object *figures,
                               size_t first, SmewProfiled *profile)
{
    json_object *columns = smew_json_get(smew_session_facts(session, table), "columns");
    gint64 rows = json_object_get_int64(smew_json_at(figures, 0));
    double factor = (double)rows / (double)MAX(1, profile->row_count);
    SMEW_JSON_EACH (column, profile->columns) {
        json_object *known = smew_json_at(columns, first + column_index);
        size_t at = 1 + (first + column_index) * FIGURE_COUNT;
        const char *type = smew_json_text(known, "type");
        gint64 filled = json_object_get_int64(smew_json_at(figures, at + FILLED));
        estimate_distinct(session, table, known, column,
                          (double)(profile->row_count - smew_json_int(column, "nulls", 0)),
                          (double)filled);
        smew_json_set_int(column, "nulls", rows - filled);
        scale(column, "outliers", factor);
        SMEW_JSON_EACH (top, smew_json_get(column, "top"))
            if (smew_json_int(top, "count", 0) > 1)
                scale(top, "count", factor);
        SMEW_JSON_EACH (bin, smew_json_get(column, "histogram"))
            json_object_set_int64(bin, llround(json_object_get_double(bin) * factor));
        json_object *rough = smew_json_set(column, "approximate", json_object_new_array());
        smew_json_push_text(rough, "distinct");
        smew_json_push_text(rough, "top");
        if (smew_type_is(type, SMEW_IS_NUMBER | SMEW_IS_DATED | SMEW_IS_TIME)) {
            take_figure(column, "min", smew_json_at(figures, at + LEAST));
            take_figure(column, "max", smew_json_at(figures, at + GREATEST));
        } else {
            smew_json_push_text(rough, "min");
            smew_json_push_text(rough, "max");
        }
        if (smew_type_is(type, SMEW_IS_NUMBER)) {
            take_figure(column, "mean", smew_json_at(figures, at + MEAN));
            take_figure(column, "stddev", smew_json_at(figures, at + DEVIATION));
            smew_json_push_text(rough, "outliers");
        }
    }
    profile->row_count = rows;
}
