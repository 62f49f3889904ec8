/* console.h: what the console's page asks of the server, each as POST /console/api/NAME.
 * These serve the page that is built into the same program, and are no public interface:
 * web/console/server.ts is their other side. The records that they keep are public. */
#pragma once
#include "doors/http/route.h"

/* One request. All borrowed. */
typedef struct {
    SmewExchange *exchange;
    SmewCall *call;
    json_object *body;
    const char *id; /* the body's `id`, or NULL */
} SmewVisit;

/* Gives the reply, owned. If it has sent events, the reply or the error is the last of them. */
typedef json_object *SmewOperation(const SmewVisit *visit, GError **error);

/* opening.c */
SmewOperation smew_console_open, smew_console_keep_filter;

/* chat.c */
SmewOperation smew_console_ask, smew_console_starters, smew_console_conversations,
    smew_console_conversation, smew_console_keep_chip, smew_console_remove_conversation;

/* board.c */
SmewOperation smew_console_pins, smew_console_keep_pin, smew_console_remove_pin,
    smew_console_board_page;

/* queries.c */
SmewOperation smew_console_run, smew_console_run_pin;

/* artifacts.c */
SmewOperation smew_console_artifacts, smew_console_artifact, smew_console_export_artifact;
