/* Whatever bytes arrive, and however they are cut, the server writes only whole lines of JSON-RPC,
 * and no more of them than it was sent. No plugin is loaded, so no tool runs. */
/* Links: smew_doors */
#include "doors/mcp/stream.h"
#include "os/files.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MAX_DEPTH = 64 };

static SmewApp *open_app(void)
{
    SmewAppOptions options = {.home = "/nonexistent/smew",
                              .paths = (const char *[]){"/nonexistent/data.csv", NULL},
                              .overrides = (const char *[]){"plugins=", NULL}};
    return smew_app_open(&options, NULL);
}

static void check_line(const char *line)
{
    g_autoptr(json_object) message = smew_json_parse(line, -1, MAX_DEPTH, NULL);
    g_assert(g_utf8_validate(line, -1, NULL));
    g_assert(smew_json_is(message, "jsonrpc", "2.0"));
    g_assert((smew_json_get(message, "result") == NULL) !=
             (smew_json_get(message, "error") == NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static SmewApp *app;
    if (app == NULL)
        app = open_app();
    g_auto(SmewFd) output = memfd_create("output", MFD_CLOEXEC);
    SmewMcpStream *stream = smew_mcp_stream_new(app, output);
    size_t step = 1 + size % 97, lines = 1;
    for (size_t at = 0; at < size; at += step)
        smew_mcp_stream_feed(stream, (const char *)data + at, MIN(step, size - at));
    smew_mcp_stream_finish(stream);
    smew_mcp_stream_free(stream);
    for (size_t at = 0; at < size; at++)
        lines += data[at] == '\n';

    g_autofree char *path = smew_fd_path(output);
    g_autofree char *written = NULL;
    g_assert(g_file_get_contents(path, &written, NULL, NULL));
    for (char *line = written, *end = NULL; *line != '\0'; line = end + 1, lines--) {
        end = strchr(line, '\n');
        g_assert(end != NULL && lines > 0);
        *end = '\0';
        check_line(line);
    }
    return 0;
}
