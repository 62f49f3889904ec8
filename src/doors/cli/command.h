/* command.h: a command of the program, defined once. The parser, the help, the man page, the
 * completions and the reference page all read this. The table is in doors/cli/commands.c. */
#pragma once
#include "host/app/app.h"

typedef struct {
    const char *name; /* "format", for --format */
    char letter;      /* 'o' for -o; 0 for none */
    /* What follows it, as "NAME", or NULL. "FILE" and "DIR" complete as paths. */
    const char *value;
    const char *help;
    const char *const *choices; /* ends with NULL; may be NULL */
    gboolean required, repeats;
} SmewFlag;

#define SMEW_PARAM_FLAG                                                                            \
    {                                                                                              \
        .name = "param", .value = "NAME=VALUE", .repeats = TRUE,                                   \
        .help =                                                                                    \
            "The value of $NAME in the SQL. A plain number is a number; in quotes, it is text."    \
    }

typedef enum {
    SMEW_SOURCES_HERE,       /* the PATHs, or else the current folder; a bad PATH is a failure */
    SMEW_SOURCES_REMEMBERED, /* the PATHs, or else the remembered ones; replies name a bad PATH */
    SMEW_SOURCES_NONE,       /* it takes no PATH */
} SmewSources;

enum { SMEW_MAX_OPERANDS = 2 };

typedef struct SmewCommand SmewCommand;

/* One run of a command, whose line has been checked against its row. All borrowed. */
typedef struct {
    const SmewCommand *command;
    const char *operands[SMEW_MAX_OPERANDS];
    json_object *flags; /* read them with smew_run_flag() */
    SmewApp *app;
    /* For a person, under a task that Ctrl-C cancels and whose progress shows on the terminal.
     * NULL for a command that is `long_lived`. */
    SmewCall *call;
} SmewRun;

struct SmewCommand {
    const char *name;
    const char *operands[SMEW_MAX_OPERANDS]; /* before the PATHs, as "SQL"; "[word]" is optional */
    const char *summary;                     /* one sentence */
    const char *details;                     /* one paragraph of plain text; may be NULL */
    const char *example;                     /* one command line; may be NULL */
    const SmewFlag *flags;                   /* ends with a NULL name; NULL for none */
    SmewSources sources;
    gboolean reads_input; /* standard input is its own, so no PATH is - */
    gboolean long_lived;  /* it starts its own calls, and handles signals itself */
    /* FALSE is exit status 1, or 2 after smew_fail_usage(). The caller prints `error`; leave it
     * unset when the failure has been shown already. */
    gboolean (*run)(SmewRun *run, GError **error);
};

/* The command at `index` in the table; NULL past its end. */
const SmewCommand *smew_command_at(size_t index);

/* The flags that every command takes. Ends with a NULL name. */
extern const SmewFlag smew_common_flags[];

/* The last value given for a flag, borrowed; "" for one that takes none; NULL when absent. */
const char *smew_run_flag(const SmewRun *run, const char *name);

/* An operand that is text, such as SQL, owned; "-" stands for all of standard input. Fails with
 * SMEW_ERROR_INPUT when it is not UTF-8 or is larger than 16 MiB. */
char *smew_run_text(const SmewRun *run, size_t operand, GError **error);

/* Does `work` with the run's `call` set, as is done for each command that is not `long_lived`. */
typedef gboolean (*SmewRunFunc)(SmewRun *run, gconstpointer data, GError **error);
gboolean smew_run_watched(SmewRun *run, SmewRunFunc work, gconstpointer data, GError **error);

/* Runs a tool by name. Gives its reply, owned; a reply that is a failure becomes `error`.
 * Borrows `arguments`, which may be NULL. */
json_object *smew_run_tool(SmewRun *run, const char *name, json_object *arguments, GError **error);

#define SMEW_USAGE_ERROR smew_usage_error_quark()
GQuark smew_usage_error_quark(void);

/* Sets `error` to a fault in the command line itself, and returns FALSE. */
gboolean smew_fail_usage(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
