/* normalize.h: spells a bound query in one way, so that any expression of a block can be moved
 * into a probe over that block's FROM, and equal expressions look equal. The answer stays the same.
 *
 *   USING and NATURAL -> ON      name -> relation.name      an alias -> its expression
 *   x ILIKE 'Word' -> lower(x) = 'word'                     lower('Word') -> 'word' */
#pragma once
#include "sql-worker/checks/plan.h"

void smew_normalize(SmewPlan *plan);
