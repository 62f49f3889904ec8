/* place.h: puts one condition into a query, by the rules of docs/console.md. */
#pragma once
#include "sql-worker/narrow/reach.h"

/* A change to the tree. It waits until every condition is placed, so that none sees another. */
typedef struct {
    enum {
        SMEW_EDIT_WHERE,
        SMEW_EDIT_QUALIFY,
        SMEW_EDIT_SELECT, /* one more column */
        SMEW_EDIT_INSIDE, /* a WHERE on a table, before its join */
    } kind;
    json_object *node, *expression;
} SmewEdit;

typedef struct {
    SmewReach reach;
    GArray *edits;        /* of SmewEdit; to be dropped unless it was applied */
    SmewRelation *landed; /* the first table whose rows it tests */
    gboolean keeps_figures;
} SmewPlacing;

SmewFit smew_place(SmewPlacing *placing);

void smew_edit_make(SmewTree *tree, const SmewEdit *edit);
