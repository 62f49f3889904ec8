/* Whatever a worker sends, the host takes it as a whole packet or not at all. A reply that passes
 * its layout's check can be packed, and passes again. */
/* Links: smew_base */
#include "os/files.h"
#include "protocol/answer.h"
#include "protocol/checks.h"
#include "protocol/describe.h"
#include "protocol/draw.h"
#include "protocol/gate.h"
#include "protocol/narrow.h"
#include "protocol/read.h"
#include "protocol/remote.h"
#include "protocol/report.h"
#include "protocol/wire.h"
#include "protocol/write.h"
#include <stdint.h>
#include <sys/socket.h>

static const SmewJobKind *const kinds[] = {
    &smew_job_kind_rows,
    &smew_job_kind_count,
    &smew_job_kind_stream,
    &smew_job_kind_survey,
    &smew_job_kind_checks,
    &smew_job_kind_profile,
    &smew_job_kind_plan,
    &smew_job_kind_bind,
    &smew_job_kind_draw,
    &smew_job_kind_png,
    &smew_job_kind_gate,
    &smew_job_kind_params,
    &smew_job_kind_about,
    &smew_job_kind_inspect,
    &smew_job_kind_mount,
    &smew_job_kind_lend,
    &smew_job_kind_snapshot,
    &smew_job_kind_save,
    &smew_job_kind_lock,
    &smew_job_kind_outline,
    &smew_job_kind_workbook,
    &smew_job_kind_render,
    &smew_job_kind_change,
    &smew_job_kind_parquet,
    &smew_job_kind_cells,
    &smew_job_kind_origins,
    &smew_job_kind_stage,
    &smew_job_kind_store,
    &smew_job_kind_commit,
    &smew_job_kind_recover,
    &smew_job_kind_narrow,
    &smew_job_kind_lineage,
    &smew_job_kind_log_in,
    &smew_job_kind_list_tables,
    &smew_job_kind_describe_tables,
    &smew_job_kind_fetch,
    &smew_job_kind_gate_for_server,
    &smew_job_kind_server_sql,
    &smew_job_kind_needs,
    &smew_job_kind_receive,
};

static void try_layout(const SmewLayout *layout, json_object *json)
{
    g_autofree void *message = g_malloc0(layout->size), *again = g_malloc0(layout->size);
    if (smew_message_unpack(layout, json, "", message, NULL)) {
        g_autoptr(json_object) packed = smew_message_pack(layout, message, NULL);
        g_assert(smew_message_unpack(layout, packed, "", again, NULL));
    }
    smew_message_clear(layout, message);
    smew_message_clear(layout, again);
}

static void try_wire(const uint8_t *data, size_t size)
{
    int ends[2];
    g_assert(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    g_auto(SmewFd) ours = ends[0];
    send(ends[1], data, size, MSG_DONTWAIT);
    smew_fd_close(ends[1]);
    g_auto(SmewPacket) packet = {0};
    if (smew_wire_receive(&(SmewWire){.socket = ours}, 0, &packet))
        g_assert(json_object_is_type(packet.json, json_type_object) && packet.fds == NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_wire(data, size);
    g_autoptr(json_object) json = smew_json_parse((const char *)data, (gssize)size, 64, NULL);
    for (size_t i = 0; json != NULL && i < G_N_ELEMENTS(kinds); i++) {
        try_layout(kinds[i]->asks, json);
        try_layout(kinds[i]->gives, json);
    }
    try_layout(&SmewFailure_layout, json);
    return 0;
}
