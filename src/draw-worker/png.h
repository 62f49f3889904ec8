/* png.h: SVG to PNG, through librsvg, which is loaded on first use. */
#pragma once
#include "protocol/draw.h"
#include "sandbox/job.h"

gboolean smew_png_paint(const SmewPngJob *job, SmewNothing *reply, GError **error);
