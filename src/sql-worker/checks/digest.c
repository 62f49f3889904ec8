#include "sql-worker/checks/digest.h"

#include "sql-worker/duckdb/rows.h"
#include <math.h>

static guint64 mix(guint64 hash, guint64 more)
{
    hash = (hash ^ more) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

/* Sums of fractions depend on the order of adding. The odd factor keeps round figures such as 2.5,
 * on either side of which that noise falls, away from the points where the rounding turns. */
static guint64 hash_number(double number)
{
    if (fabs(number) < 1e-9 || !isfinite(number))
        return isfinite(number);
    int exponent = 0;
    double fraction = frexp(number * 1.2345678912345, &exponent);
    return mix(exponent, llround(ldexp(fraction, 34)));
}

static guint64 hash_row(SmewRows *rows, GString *cell)
{
    guint64 hash = 1;
    for (size_t column = 0; column < smew_rows_width(rows); column++) {
        SmewValueKind kind = smew_rows_text(rows, column, g_string_truncate(cell, 0));
        if (kind == SMEW_VALUE_NUMBER) {
            hash = mix(hash, hash_number(g_ascii_strtod(cell->str, NULL)));
            continue;
        }
        hash = mix(hash, kind + 2);
        for (const char *at = g_strstrip(cell->str); *at; at++)
            hash = mix(hash, (guchar)g_ascii_tolower(*at));
    }
    return hash;
}

json_object *smew_digest(SmewDb db, const char *sql, gboolean is_ordered, GError **error)
{
    g_autoptr(SmewRows) rows = smew_rows_open(db, sql, error);
    if (rows == NULL)
        return NULL;
    g_autoptr(GString) cell = g_string_new(NULL);
    GError *failure = NULL;
    guint64 hash = 0;
    gint64 count = 0;
    g_autoptr(json_object) digest = json_object_new_array();
    for (; smew_rows_next(rows, &failure); count++) {
        hash = is_ordered ? mix(hash, hash_row(rows, cell)) : hash + hash_row(rows, cell);
        for (size_t i = 0; count == 0 && i < smew_rows_width(rows); i++)
            if (smew_rows_text(rows, i, g_string_truncate(cell, 0)) == SMEW_VALUE_NUMBER)
                json_object_array_put_idx(digest, SMEW_DIGEST_CELLS + i,
                                          json_object_new_double(g_ascii_strtod(cell->str, NULL)));
    }
    if (failure != NULL) {
        g_propagate_error(error, failure);
        return NULL;
    }
    json_object_array_put_idx(digest, SMEW_DIGEST_ROWS, json_object_new_int64(count));
    json_object_array_put_idx(digest, SMEW_DIGEST_HASH, json_object_new_int64((gint64)(hash >> 1)));
    return g_steal_pointer(&digest);
}
