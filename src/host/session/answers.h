/* answers.h: small answers from large files, kept so that the same question needs no engine at all
 * while nothing that it reads has changed. They are memos (host/cache/memo.h). */
#pragma once
#include "host/session/session.h"

/* An answer is kept only up to this much JSON. */
enum { SMEW_ANSWER_BYTES = 64 << 10 };

/* What was kept for `question`, if every table that it read is still there as it was; owned. */
json_object *smew_answers_recall(SmewTables *tables, const char *question);

/* Whether `reply`, with its notes, is a whole and small answer from large files, which was slow or
 * had to open one. */
gboolean smew_answers_is_worth_keeping(const SmewSession *session, json_object *reply,
                                       gint64 took_us);

/* Keeps a copy of `answer`, which is worth it. `question` must hold all that it depends on but the
 * session's tables and the settings: so no clock and no chance. */
void smew_answers_keep(const SmewSession *session, const char *question, json_object *answer);
