/* editor.h: the shell's line editor, with history and completion. One at a time. */
#pragma once
#include "host/app/app.h"

typedef struct SmewEditor SmewEditor;

/* Borrows `app`. Standard input must be a terminal. */
SmewEditor *smew_editor_new(SmewApp *app);
void smew_editor_free(SmewEditor *editor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewEditor, smew_editor_free)

/* The next line, with its end, borrowed until the next call. `pending` is the unfinished statement
 * that it continues. NULL at the end of input, and after a signal. */
const char *smew_editor_read(SmewEditor *editor, const char *pending);

/* Adds to the history, which is kept between runs. */
void smew_editor_remember(SmewEditor *editor, const char *text);
