/* spec.h: what a report does with a chart's Vega-Lite spec, once it holds its rows. */
#pragma once
#include "protocol/report.h"

/* Gives its axes and legends the signs and percentages of `formats` ({column: pattern}), where the
 * spec has no format of its own, and spells the names of columns as words. */
void smew_spec_add_formats(json_object *spec, json_object *formats);

/* The same chart as a spreadsheet would draw it from the rows of `table`. Its kind is none when it
 * would show something else. The caller clears it. */
SmewPlot smew_spec_plot(json_object *spec, json_object *table);
