#include "doors/cli/cli.h"

#include "doors/cli/help.h"
#include "doors/cli/parse.h"
#include "doors/cli/print.h"
#include "doors/cli/signals.h"
#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { EXIT_ANSWERED, EXIT_FAILED, EXIT_USAGE };

/* A closed standard stream would hand its number, and so its output, to the next file opened. */
static void reserve_standard_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

static gboolean print_help(const SmewCommand *command, FILE *stream)
{
    g_autofree char *page = smew_help_page(command);
    smew_print_text(stream, SMEW_STYLE_PLAIN, page);
    return TRUE;
}

/* The array is the caller's, and borrows its strings. */
static const char **values_of(const SmewRun *run, const char *flag)
{
    json_object *values = smew_json_get(run->flags, flag);
    const char **list = g_new0(const char *, smew_json_length(values) + 1);
    for (size_t i = 0; i < smew_json_length(values); i++)
        list[i] = json_object_get_string(smew_json_at(values, i));
    return list;
}

static SmewApp *open_app(const SmewRun *run, GPtrArray *paths, GError **error)
{
    g_autofree const char **overrides = values_of(run, "set");
    g_autofree const char **reading_keys = values_of(run, "read");
    g_autofree const char **data_dirs = values_of(run, "data-dir");
    g_autofree const char **write_dirs = values_of(run, "write-dir");
    g_autofree char *here = g_get_current_dir();
    if (paths->len == 0 && run->command->sources == SMEW_SOURCES_HERE)
        g_ptr_array_add(paths, here);

    SmewAppOptions options = {.overrides = overrides,
                              .paths = paths->len ? (const char **)paths->pdata : NULL,
                              .data_dirs = data_dirs,
                              .write_dirs = write_dirs,
                              .reading_keys = reading_keys};
    g_autoptr(GError) why = NULL;
    SmewApp *app = smew_app_open(&options, &why);
    if (app != NULL)
        return app;
    /* The fault is in the command line if all is well without it. */
    g_autoptr(SmewApp) plain = smew_app_open(&(SmewAppOptions){0}, NULL);
    if (plain != NULL)
        smew_fail_usage(error, "%s", why->message);
    else
        g_propagate_error(error, g_steal_pointer(&why));
    return NULL;
}

static gboolean run_row(SmewRun *run, G_GNUC_UNUSED gconstpointer unused, GError **error)
{
    return run->command->run(run, error);
}

static gboolean run_command(const SmewCommand *command, char **words, GError **error)
{
    g_autoptr(json_object) flags = json_object_new_object();
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    SmewRun run = {.command = command, .flags = flags};
    if (!smew_parse_words(&run, words, paths, error))
        return FALSE;
    if (smew_run_flag(&run, "help") != NULL)
        return print_help(command, stdout);

    if (smew_run_flag(&run, "quiet") != NULL)
        smew_print_quietly();

    g_autoptr(SmewApp) app = open_app(&run, paths, error);
    if (app == NULL)
        return FALSE;
    run.app = app;
    if (command->sources != SMEW_SOURCES_NONE)
        smew_app_warm(app);
    if (command->sources == SMEW_SOURCES_HERE && !smew_app_check_paths(app, error))
        return FALSE;
    return command->long_lived ? command->run(&run, error)
                               : smew_run_watched(&run, run_row, NULL, error);
}

/* `command` gets the one that was named, if any. */
static gboolean run_words(char **words, const SmewCommand **command, GError **error)
{
    static const char *const help_words[] = {"help", "--help", "-h", NULL};
    if (g_str_equal(words[0], "--version")) {
        smew_print_text(stdout, SMEW_STYLE_PLAIN, "smew " SMEW_VERSION "\n");
        return TRUE;
    }
    gboolean wants_help = g_strv_contains(help_words, words[0]);
    if (wants_help && words[1] == NULL)
        return print_help(NULL, stdout);
    *command = smew_command_find(words[wants_help], error);
    if (*command == NULL)
        return FALSE;
    return wants_help ? print_help(*command, stdout) : run_command(*command, words + 1, error);
}

static int report(const GError *error, const SmewCommand *command)
{
    if (error != NULL)
        smew_print_error(error);
    if (error == NULL || error->domain != SMEW_USAGE_ERROR)
        return EXIT_FAILED;
    if (command == NULL) {
        smew_print_text(stderr, SMEW_STYLE_PLAIN, "See: smew help\n");
        return EXIT_USAGE;
    }
    g_autofree char *synopsis = smew_help_synopsis(command);
    smew_print_format(stderr, SMEW_STYLE_PLAIN, "Usage: %s\nSee: smew help %s\n", synopsis,
                      command->name);
    return EXIT_USAGE;
}

int smew_cli_main(int count, char **words)
{
    reserve_standard_streams();
    smew_process_share_heaps();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a size limit is then a write that fails */
    if (count < 2) {
        print_help(NULL, stderr);
        return EXIT_USAGE;
    }
    const SmewCommand *command = NULL;
    g_autoptr(GError) error = NULL;
    gboolean answered = run_words(words + 1, &command, &error);
    smew_signals_die();

    /* A reader that has had enough, as `head` has, is no failure. */
    int output_errno = smew_print_failure();
    if (output_errno == EPIPE && (answered || error != NULL))
        return EXIT_ANSWERED;
    if (output_errno != 0 && output_errno != EPIPE) {
        g_clear_error(&error);
        answered = smew_fail(&error, SMEW_ERROR_WRITE_FAILED, "The output is incomplete: %s.",
                             g_strerror(output_errno));
    }
    return answered ? EXIT_ANSWERED : report(error, command);
}
