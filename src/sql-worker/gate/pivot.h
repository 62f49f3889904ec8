/* pivot.h: a PIVOT that finds its own columns has no parse tree. Its stand-in, with a list of
 * values wherever one is missing or is a subquery, has. */
#pragma once
#include "base/words.h"

typedef struct {
    char *sql, *marker;
    guint markers;         /* how many lists were put in, each holding `marker` alone */
    GPtrArray *subqueries; /* those that were taken out, with their brackets */
} SmewStandIn;

/* `words` are those of one statement. */
SmewStandIn smew_pivot_stand_in(const SmewWord *words);
void smew_stand_in_clear(SmewStandIn *stand_in);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewStandIn, smew_stand_in_clear)
