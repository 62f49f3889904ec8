/* provider.h: one model API. It turns a prompt into a request, and a stream's events into blocks.
 * A provider is one file, and one row of smew_providers. */
#pragma once
#include "base/error.h"
#include "host/settings/settings.h"

/* All borrowed. `messages` may have come from a client, so any member may be missing:
 *   {role: "user", text}
 *   {role: "assistant", text, calls: [{id, name, arguments: JSON text}], blocks?, seal?}
 *   {role: "tool", id, text, failed}
 * `blocks` is the provider's own form of the message, if it needs that back unchanged.
 * `seal` says what they were made for; the model drops them where it does not fit. */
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
    json_object *start; /* what the provider keeps of it besides, or NULL */
} SmewBlock;

typedef enum {
    SMEW_FINISH_NONE,
    SMEW_FINISH_WHOLE,
    SMEW_FINISH_LENGTH,
    SMEW_FINISH_DECLINED,
    SMEW_FINISH_ABORTED, /* for any reason that is not known to be one of those */
} SmewFinish;

/* An answer being read. */
typedef struct {
    GPtrArray *blocks;   /* of SmewBlock */
    GString *text;       /* all its words */
    json_object *extras; /* for the provider's own use */
    SmewFinish finish;
    char *finish_reason; /* in the provider's words */
    gint64 input_tokens, output_tokens;
} SmewDraft;

/* Adds a block, and gives it, borrowed. */
SmewBlock *smew_draft_add(SmewDraft *draft, SmewBlockKind kind, gint64 index);
/* The latest block with this index, borrowed; or NULL. */
SmewBlock *smew_draft_find(const SmewDraft *draft, gint64 index);

/* Ends it for `reason`, which is any provider's word. `detail` may be NULL. */
void smew_draft_finish(SmewDraft *draft, const char *reason, const char *detail);

/* A call's arguments as an owned object; {} if the text is not one. */
json_object *smew_provider_arguments(const char *text);
/* Sets `arguments` to the same as text. Some servers refuse a history whose arguments don't parse.
 */
void smew_provider_set_arguments(json_object *call, const char *text);

void smew_provider_add_bearer(GStrvBuilder *headers, const SmewSettings *settings, const char *key);

typedef struct {
    const char *name, *key_variable, *default_url, *path;
    gboolean binds_blocks; /* it refuses `blocks` if anything before them has changed */
    /* `key` may be NULL. */
    void (*add_headers)(GStrvBuilder *headers, const SmewSettings *settings, const char *key);
    /* The request's body, owned. `habits` may be NULL. */
    json_object *(*request)(const char *model, const SmewPrompt *prompt, json_object *habits);
    void (*read_event)(SmewDraft *draft, json_object *event);
    /* The message's `blocks`, owned; or NULL. */
    json_object *(*blocks)(const SmewDraft *draft);
    /* Notes in `habits`, an object, how to avoid the `refusal` of `body`. FALSE if it cannot. */
    gboolean (*adapt)(json_object *habits, json_object *body, json_object *refusal);
} SmewProvider;

extern const SmewProvider smew_provider_openai, smew_provider_responses, smew_provider_anthropic;

/* Ends with NULL. */
extern const SmewProvider *const smew_providers[];
