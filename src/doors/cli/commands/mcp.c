#include "base/error.h"
#include "doors/cli/command.h"
#include "doors/cli/print.h"
#include "doors/cli/signals.h"
#include "doors/mcp/stream.h"
#include "os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static gboolean run_mcp(SmewRun *run, GError **error)
{
    /* Whatever else writes to standard output, as a plugin may, goes to standard error. */
    g_auto(SmewFd) output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (output < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return smew_fail(error, SMEW_ERROR_WRITE_FAILED, "Standard output cannot be used: %s.",
                         g_strerror(errno));
    if (isatty(STDIN_FILENO))
        smew_print_text(stderr, SMEW_STYLE_DIM,
                        "smew: Waiting for an MCP client on standard input. Ctrl-D ends.\n");

    smew_signals_queue();
    g_autoptr(SmewMcpStream) stream = smew_mcp_stream_new(run->app, output);
    while (smew_signals_wait(run->app, STDIN_FILENO)) {
        char block[1 << 16];
        ssize_t length = read(STDIN_FILENO, block, sizeof block);
        if (length < 0 && (errno == EINTR || errno == EAGAIN))
            continue;
        if (length <= 0)
            smew_mcp_stream_finish(stream);
        if (length <= 0 || !smew_mcp_stream_feed(stream, block, length))
            break;
    }
    return TRUE;
}

const SmewCommand smew_command_mcp = {
    .name = "mcp",
    .summary = "Serve the tools to an MCP host, on standard input and output.",
    .details = "It ends when standard input closes, and reloads settings and plugins on SIGHUP. "
               "With a bad PATH it still starts, and its replies say what is wrong.",
    .example = "smew mcp ~/exports",
    .sources = SMEW_SOURCES_REMEMBERED,
    .reads_input = TRUE,
    .long_lived = TRUE,
    .run = run_mcp,
};
