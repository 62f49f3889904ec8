/* draw.h: the jobs of smew-draw. A refusal is SMEW_ERROR_CHART. */
#pragma once
#include "protocol/message.h"

typedef struct {
    json_object *table;
    const char *spec; /* JSON; NULL for the recommender's */
    const char *title;
} SmewBindJob;
SMEW_DECLARE_MESSAGE(SmewBindJob)

typedef struct {
    char *code; /* the whole spec, as JSON */
    json_object *notes;
    json_object
        *choice; /* the recommender's {mark, x, y: [column], series?}, if it chose a chart */
} SmewBound;
SMEW_DECLARE_MESSAGE(SmewBound)

/* Puts a result's rows into a spec. */
SMEW_DECLARE_JOB(bind, SmewBindJob, SmewBound)

typedef struct {
    const char *code;
    gboolean dark;
    gint64 width; /* in pixels; 0 for the usual */
} SmewDrawJob;
SMEW_DECLARE_MESSAGE(SmewDrawJob)

typedef struct {
    char *svg;
    json_object *notes;
} SmewDrawn;
SMEW_DECLARE_MESSAGE(SmewDrawn)

/* Checks a spec that holds its rows, and draws it. */
SMEW_DECLARE_JOB(draw, SmewDrawJob, SmewDrawn)

typedef struct {
    const char *svg; /* one that smew drew */
    gint64 scale;
} SmewPngJob;
SMEW_DECLARE_MESSAGE(SmewPngJob)

/* Sends the bytes of a PNG. */
SMEW_DECLARE_JOB(png, SmewPngJob, SmewNothing)
