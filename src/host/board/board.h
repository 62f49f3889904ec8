/* board.h: what the console does, one operation for each request of its page. They are no public
 * interface: web/console/server.ts is their other side, and lists what each takes and gives. The
 * records that they keep are public. */
#pragma once
#include "host/registry/tool.h"

/* One request. All borrowed. */
typedef struct {
    SmewCall *call;
    json_object *body;
    const char *id; /* the body's `id`, or NULL */
    /* For what goes to the page before the reply. Both get `listener`. */
    void (*send_event)(json_object *event, gpointer listener);
    SmewSinkFunc send_bytes;
    gpointer listener;
} SmewVisit;

/* Gives the reply, owned. */
typedef json_object *SmewOperation(const SmewVisit *visit, GError **error);

/* opening.c */
SmewOperation smew_board_open, smew_board_keep_draft, smew_board_adopt;

/* filter.c */
SmewOperation smew_board_keep_filter, smew_board_tally;

/* sources.c */
SmewOperation smew_board_catalog, smew_board_correct;

/* answers.c */
SmewOperation smew_board_run, smew_board_rows, smew_board_download, smew_board_lineage,
    smew_board_standalone;

/* history.c */
SmewOperation smew_board_history, smew_board_clear_history;

/* chat.c */
SmewOperation smew_board_ask, smew_board_starters;

/* conversations.c */
SmewOperation smew_board_conversations, smew_board_conversation, smew_board_rename_conversation,
    smew_board_keep_chip, smew_board_remove_conversation;

/* pins.c */
SmewOperation smew_board_pins, smew_board_keep_pin, smew_board_remove_pin, smew_board_run_pin;

/* artifacts.c */
SmewOperation smew_board_artifacts, smew_board_artifact, smew_board_export_artifact,
    smew_board_remove_artifact;
