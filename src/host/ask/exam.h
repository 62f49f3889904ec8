/* exam.h: a file of questions with known answers, for `smew eval`. It is a JSON list of
 *   {question, sql | answer, ordered?}
 * where `answer` is a value, a list of values (one column), or a list of rows. */
#pragma once
#include "host/registry/tool.h"

/* Reads the file and runs each `sql`, so that a fault in it shows before a model is paid.
 * Gives [{question, rows, ordered}], owned. */
json_object *smew_exam_load(SmewCall *call, const char *path, GError **error);

/* The rows that a turn of smew_ask() ended on, borrowed: those of its last query that ran. NULL
 * when none ran, or its result was cut. */
json_object *smew_exam_rows(json_object *turn);
