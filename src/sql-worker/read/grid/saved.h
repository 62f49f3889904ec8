/* saved.h: a load that makes no table, and copies a page of cells as they were saved. */
#pragma once
#include "sql-worker/read/grid/section.h"

struct SmewPeek {
    gint64 offset, limit;
    json_object *page; /* see peek.h */
};

/* Makes the keys choose the page and the row after it, with no header and no types. */
void smew_saved_choose(const SmewPeek *peek, SmewKeys *keys);

/* A reader's row lies past the page. */
void smew_saved_pass(const SmewPeek *peek, gint64 row);

gboolean smew_saved_copy(const SmewPeek *peek, const SmewSection *section, GError **error);
