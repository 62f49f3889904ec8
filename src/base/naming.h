/* naming.h: what names say: a column's about its part in a join, and a file's about its kind. */
#pragma once
#include <glib.h>

/* The words of a name, lower case and singular: "OrderItems" and "order_items" give order, item.
 * Owned by the caller. */
GStrv smew_naming_words(const char *name);

/* Whether any of `words` is in `list`, which has a space before and after each word. */
gboolean smew_naming_has(const char *const *words, const char *list);

/* Whether the last word is one such as id, key or code. */
gboolean smew_naming_is_key(const char *const *column);

/* How many words of `table` the column is named after, as billing_customer_id is after
 * dim_customers; 0 for none. */
guint smew_naming_points_at(const char *const *column, const char *const *table);

/* Whether a file's name fits a shell pattern without brackets. Quick to say no. */
gboolean smew_naming_fits(const char *name, const char *pattern);
