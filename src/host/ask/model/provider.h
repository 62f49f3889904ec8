/* provider.h: one model API. It turns a prompt into a request, and a stream's events into blocks.
 * A provider is one file, and one row of smew_providers. */
#pragma once
#include "base/error.h"
#include "base/settings.h"

/* All borrowed. `messages` may have come from a client, so any member may be missing:
 *   {role: "user", text}
 *   {role: "assistant", text, calls: [{id, name, arguments: JSON text}], blocks?}
 *   {role: "tool", id, text, failed}
 * `blocks` is the provider's own form of the message, if it needs that back unchanged. */
typedef struct {
    const char *instructions;
    json_object *messages;
    json_object *tools;  /* [{name, description, parameters}], or NULL */
    gboolean words_only; /* the model may call no tool now */
} SmewPrompt;

typedef enum { SMEW_BLOCK_TEXT, SMEW_BLOCK_CALL, SMEW_BLOCK_OTHER } SmewBlockKind;

/* One piece of an answer, as it grows. */
typedef struct {
    SmewBlockKind kind;
    gint64 index;
    char *id, *name;    /* of a call */
    GString *body;      /* the words, the call's arguments, or the thinking */
    GString *signature; /* of the thinking */
    json_object *start; /* the provider's own opening of the block, or NULL */
} SmewBlock;

typedef enum {
    SMEW_FINISH_NONE,
    SMEW_FINISH_WHOLE,
    SMEW_FINISH_LENGTH,
    SMEW_FINISH_DECLINED,
} SmewFinish;

/* An answer being read. */
typedef struct {
    GPtrArray *blocks; /* of SmewBlock */
    GString *text;     /* all its words */
    SmewFinish finish;
    gint64 input_tokens, output_tokens;
} SmewDraft;

/* Adds a block, and gives it, borrowed. */
SmewBlock *smew_draft_add(SmewDraft *draft, SmewBlockKind kind, gint64 index);
/* The latest block with this index, borrowed; or NULL. */
SmewBlock *smew_draft_find(const SmewDraft *draft, gint64 index);

/* A call's arguments as an owned object; {} if the text is not one. */
json_object *smew_provider_arguments(const char *text);

typedef struct {
    const char *name, *key_variable, *default_url, *path;
    /* `key` may be NULL. */
    void (*add_headers)(GStrvBuilder *headers, const SmewSettings *settings, const char *key);
    /* The request's body, owned. */
    json_object *(*request)(const char *model, const SmewPrompt *prompt);
    void (*read_event)(SmewDraft *draft, json_object *event);
    /* The message's `blocks`, owned. May be NULL. */
    json_object *(*blocks)(const SmewDraft *draft);
    /* Changes a `body` that was refused with `problem`, and says whether it did. May be NULL. */
    gboolean (*adapt)(json_object *body, json_object *problem);
} SmewProvider;

extern const SmewProvider smew_provider_openai, smew_provider_anthropic;

/* Ends with NULL. */
extern const SmewProvider *const smew_providers[];
