/* stream.h: MCP over a byte stream, one message a line. The thread that feeds it answers what is
 * quick; a slow request gets another thread, so that it holds up nothing and can be cancelled. */
#pragma once
#include "host/app/app.h"

typedef struct SmewMcpStream SmewMcpStream;

/* Writes its messages to `output`. Borrows both. */
SmewMcpStream *smew_mcp_stream_new(SmewApp *app, int output);

/* Takes the client's next bytes, cut anywhere. FALSE once nobody reads the output. */
gboolean smew_mcp_stream_feed(SmewMcpStream *stream, const char *bytes, size_t length);

/* The input has ended. Takes any last line, and gives the calls under way a moment to answer. */
void smew_mcp_stream_finish(SmewMcpStream *stream);

/* Stops the calls under way, and waits for them. */
void smew_mcp_stream_free(SmewMcpStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewMcpStream, smew_mcp_stream_free)
