/* loop.h: the model's steps on one question, for smew_ask() and for an agent with more tools.
 *
 *   instructions + messages -> model -> calls -> their answers, as messages -> model -> … -> words
 *
 * A call that fails is answered with its error, so that the model can try again. */
#pragma once
#include "host/ask/ask.h"
#include "host/ask/desk.h"

/* Tools that the loop's caller answers. All borrowed. */
typedef struct {
    json_object *tools;       /* [{name, description, parameters}] */
    const char *instructions; /* about them */
    /* Gets a call of one of them. Gives the text that the model reads, owned; or fails, which the
     * model reads too; or gives NULL with no error to answer later, which ends the loop after this
     * step with the call left open. */
    char *(*take)(const char *name, json_object *arguments, gpointer data, GError **error);
} SmewOwnTools;

/* All borrowed. */
typedef struct {
    SmewDesk *desk;
    json_object *messages;     /* see host/ask/messages.h; the loop adds to them */
    const SmewOwnTools *extra; /* may be NULL */
    SmewAskListener listener;  /* may be NULL */
    gpointer data;             /* for the listener and for `take` */
} SmewLoop;

/* {question, parts: [], notes: [], steps: 0, usage}, owned. */
json_object *smew_loop_new_turn(const char *question);

/* Fills `turn` as smew_ask() describes, but for `error`. */
gboolean smew_loop_run(const SmewLoop *loop, json_object *turn, GError **error);

/* The rules, with those for search and steps if `has_tools`; then `tables` and the date. Owned. */
char *smew_loop_instructions(const SmewDesk *desk, gboolean has_tools, const char *tables);
