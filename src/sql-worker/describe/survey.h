/* survey.h: what one table holds, from its first rows and at most one scan. */
#pragma once
#include "sandbox/job.h"

/* Takes {table: SQL name, columns: [{name, type}], scan: bool}. Gives {row_count?, columns}, with
 * no row_count when the table is long and `scan` is false. A column has `name` and `type`, and:
 *   kind      "integer", "text" or "time", when it is one of those
 *   distinct  how many different values its first rows hold
 *   unique    every row has a value of its own
 *   min, max  of an integer or a time
 *   values    all of them, for a small category
 *   sketch    base64 of its smallest 32-bit hashes in order, with sketch_cut if there are more */
json_object *smew_survey_job(const SmewJob *job, GError **error);
