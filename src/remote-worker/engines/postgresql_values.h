/* postgresql_values.h: PostgreSQL's text for a value, as text that DuckDB casts with no loss.
 * It expects DateStyle ISO, IntervalStyle iso_8601 and bytea_output hex. */
#pragma once
#include <glib.h>

/* A `numeric` need have no scale, nor an array a depth, so the values tell a column's type. */
typedef struct {
    guint oid; /* of the elements, for an array */
    int modifier;
    gboolean is_array;
    gboolean is_computed; /* so its last decimal places may be rounded off */
    gboolean trims;       /* a char(n) loses its padding */

    int whole_digits, scale, depth;
    gboolean has_values, is_not_finite, is_ragged;
} SmewPgColumn;

/* Appends a value that is not NULL. An array becomes JSON. */
void smew_pg_spell(SmewPgColumn *column, const char *text, GString *out);

/* The DuckDB type that holds every value so far; owned. */
char *smew_pg_type(const SmewPgColumn *column);
