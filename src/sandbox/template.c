/* template.c: the process that workers are forked from. The host sends it, for each worker, the
 * worker's socket, a lifeline and the grants. The host hangs up the lifeline to have the worker
 * killed, and reads from it how the worker ended. So a host that dies leaves no worker behind. */
#include "os/files.h"
#include "os/process.h"
#include "sandbox/pages.h"
#include "sandbox/serve.h"
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WATCH_HOST, WATCH_EXITS, WATCH_LIFELINES };
enum { RELEASE_AFTER_MS = 5 };

typedef struct {
    pid_t pid;
    int lifeline;
    gboolean killed;
    char *scratch_dir;
} Child;

static GArray *children;
static int exits = -1;

#define CHILD(index) (&g_array_index(children, Child, index))

static void become_worker(const SmewProgram *program, const SmewPacket *grants, pid_t template)
{
    const int *fds = (const int *)grants->fds->data;
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != template)
        _exit(1);
    close(SMEW_WIRE_TEMPLATE_FD);
    close(exits);
    close(fds[1]);
    for (guint i = 0; i < children->len; i++)
        close(CHILD(i)->lifeline);
    smew_serve(program, fds[0], grants);
}

static gboolean fork_worker(const SmewProgram *program)
{
    g_auto(SmewPacket) grants = {0};
    if (!smew_wire_receive(&(SmewWire){.socket = SMEW_WIRE_TEMPLATE_FD}, G_MAXUINT, &grants))
        return FALSE;
    pid_t template = getpid(), pid = fork();
    if (pid == 0)
        become_worker(program, &grants, template);
    if (pid > 0) {
        Child child = {.pid = pid,
                       .lifeline = dup(g_array_index(grants.fds, int, 1)),
                       .scratch_dir = g_strdup(smew_json_text(grants.json, "scratch_dir"))};
        g_array_append_val(children, child);
    }
    return TRUE;
}

static void reap(int flags)
{
    int status = 0;
    for (pid_t pid; (pid = waitpid(-1, &status, flags)) > 0;) {
        for (guint i = 0; i < children->len; i++) {
            if (CHILD(i)->pid != pid)
                continue;
            if (CHILD(i)->scratch_dir != NULL)
                smew_files_remove(CHILD(i)->scratch_dir);
            send(CHILD(i)->lifeline, &status, sizeof status, MSG_NOSIGNAL | MSG_DONTWAIT);
            close(CHILD(i)->lifeline);
            g_free(CHILD(i)->scratch_dir);
            g_array_remove_index_fast(children, i);
        }
    }
}

static void end_child(Child *child)
{
    kill(child->pid, SIGKILL);
    child->killed = TRUE;
}

/* Waits for one round of events. FALSE once the host is gone. */
static gboolean watch(const SmewProgram *program)
{
    guint count = WATCH_LIFELINES + children->len;
    g_autofree struct pollfd *watched = g_new0(struct pollfd, count);
    watched[WATCH_HOST] = (struct pollfd){.fd = SMEW_WIRE_TEMPLATE_FD, .events = POLLIN};
    watched[WATCH_EXITS] = (struct pollfd){.fd = exits, .events = POLLIN};
    for (guint i = 0; i < children->len; i++)
        watched[WATCH_LIFELINES + i] =
            (struct pollfd){.fd = CHILD(i)->killed ? -1 : CHILD(i)->lifeline, .events = POLLIN};
    poll(watched, count, -1);

    for (guint i = 0; i < children->len; i++)
        if (watched[WATCH_LIFELINES + i].revents)
            end_child(CHILD(i));
    struct signalfd_siginfo signal;
    if (watched[WATCH_EXITS].revents && read(exits, &signal, sizeof signal) > 0)
        reap(WNOHANG);
    return !watched[WATCH_HOST].revents || fork_worker(program);
}

static void watch_exits(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    exits = signalfd(-1, &signals, SFD_CLOEXEC);
}

int smew_program_main(const SmewProgram *program)
{
    if (fcntl(SMEW_WIRE_TEMPLATE_FD, F_GETFD) < 0) {
        g_printerr("%s is a part of smew, which starts it.\n", program->name);
        return 2;
    }
    /* A full disk or a closed socket is then an error that a job can report. */
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    smew_process_keep_niceness();
    g_autoptr(GError) error = NULL;
    if (program->prepare != NULL && !program->prepare(&error)) {
        g_printerr("%s\n", error->message);
        return 1;
    }
    children = g_array_new(FALSE, FALSE, sizeof(Child));
    watch_exits();
    /* A fork does not inherit the code's mappings, so no worker is the slower without them. The
     * first few do not wait for their release. */
    struct pollfd host = {.fd = SMEW_WIRE_TEMPLATE_FD, .events = POLLIN};
    gboolean has_host = watch(program);
    while (has_host && poll(&host, 1, RELEASE_AFTER_MS) > 0)
        has_host = watch(program);
    if (has_host)
        smew_pages_release();
    while (has_host)
        has_host = watch(program);
    for (guint i = 0; i < children->len; i++)
        end_child(CHILD(i));
    reap(0);
    _exit(0);
}
