#include "remote-worker/outlet.h"

#include "sandbox/job.h"

enum { MESSAGE_BYTES = 1 << 18, COUNT_FOR_AT_LEAST_US = 50000, COUNT_FOR_AT_MOST_US = 1000000 };

SmewOutlet smew_outlet_open(const SmewFetchJob *job)
{
    return (SmewOutlet){job, g_string_new(NULL), .began = g_get_monotonic_time()};
}

void smew_outlet_clear(SmewOutlet *outlet)
{
    g_string_free(outlet->cells, TRUE);
}

static void flush(SmewOutlet *outlet)
{
    for (size_t done = 0; done < outlet->cells->len; done += MESSAGE_BYTES)
        smew_job_send(outlet->cells->str + done, MIN(MESSAGE_BYTES, outlet->cells->len - done));
    g_string_truncate(outlet->cells, 0);
}

gboolean smew_outlet_takes_row(SmewOutlet *outlet)
{
    const SmewFetchJob *job = outlet->job;
    outlet->seen++;
    if ((job->rows == 0 || outlet->sent < job->rows) &&
        (job->bytes == 0 || outlet->bytes < job->bytes))
        return outlet->sent++, TRUE;
    if (outlet->count_until == 0) {
        gint64 now = g_get_monotonic_time();
        gint64 worth = CLAMP(now - outlet->began, COUNT_FOR_AT_LEAST_US, COUNT_FOR_AT_MOST_US);
        outlet->count_until = now + (job->counted ? worth : 0);
    }
    return FALSE;
}

void smew_outlet_put(SmewOutlet *outlet, const GString *text)
{
    guint32 length = text ? (guint32)text->len : SMEW_NULL_CELL;
    g_string_append_len(outlet->cells, (const char *)&length, sizeof length);
    if (text != NULL)
        g_string_append_len(outlet->cells, text->str, (gssize)text->len);
    outlet->bytes += text ? (gint64)text->len : 0;
    if (outlet->cells->len >= MESSAGE_BYTES)
        flush(outlet);
}

int smew_outlet_patience_ms(SmewOutlet *outlet)
{
    if (outlet == NULL || outlet->count_until == 0)
        return -1;
    int left = (int)MAX(0, (outlet->count_until - g_get_monotonic_time()) / 1000);
    outlet->was_left |= left == 0;
    return left;
}

void smew_outlet_finish(SmewOutlet *outlet, SmewFetched *fetched)
{
    flush(outlet);
    fetched->rows = outlet->sent;
    fetched->has_more = outlet->seen > outlet->sent;
    fetched->total = outlet->was_left ? 0 : outlet->seen;
}
