#include "sandbox/send_file.h"

#include "os/files.h"
#include "sandbox/job.h"
#include <fcntl.h>
#include <unistd.h>

enum { PIECE_BYTES = 1 << 20 };

gboolean smew_job_send_file(const char *path)
{
    g_auto(SmewFd) fd = open(path, O_RDONLY | O_CLOEXEC);
    g_autofree char *piece = g_malloc(PIECE_BYTES);
    ssize_t length = -1;
    while (fd >= 0 && (length = read(fd, piece, PIECE_BYTES)) > 0)
        smew_job_send(piece, length);
    return length == 0 && unlink(path) == 0;
}
