/* pages.h: the chart frame for browsers, and the two pages that hold it. Each is one HTML document
 * that needs no network, owned by the caller. */
#pragma once
#include <glib.h>

/* The frame, for mountChart() in web/shared/mount.ts. A `srcdoc` frame is also bound by its page's
 * policy, so a page with a script nonce passes it here; NULL makes a new one. */
char *smew_chart_frame(const char *nonce);

/* A page that shows `code`, a spec that holds its rows. `theme` is "light", "dark", or NULL to
 * follow the reader's. */
char *smew_chart_page(const char *code, const char *theme);

#define SMEW_CHART_APP_URI "ui://smew/chart.html"
#define SMEW_CHART_APP_MIME_TYPE "text/html;profile=mcp-app"

/* The member of a call's `extras`, and so of an MCP result's `_meta`, that holds {code}. */
#define SMEW_CHART_EXTRA "smew/chart"

/* The MCP Apps view. */
char *smew_chart_app(void);
