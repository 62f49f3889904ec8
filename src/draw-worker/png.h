/* png.h: SVG to PNG, through librsvg, which is loaded on first use. */
#pragma once
#include "sandbox/job.h"

/* The job "png", {scale}: its payload is an SVG that smew drew, and the PNG is streamed back. */
json_object *smew_png_job(const SmewJob *job, GError **error);
