#include "base/process.h"

#include "base/clock.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* A file in memory, so that a child that does not read cannot block us. */
static int open_input(const char *input)
{
    if (!input)
        return open("/dev/null", O_RDONLY | O_CLOEXEC);
    int file = memfd_create("input", MFD_CLOEXEC);
    if (file >= 0 && (!descriptor_write(file, input, strlen(input)) || lseek(file, 0, SEEK_SET))) {
        close(file);
        return -1;
    }
    return file;
}

/* Returns an errno value. Closes the pipes' writing ends. */
static int spawn(struct arena *arena, const struct process_spec *spec, int out, int err,
                 pid_t *child)
{
    AUTO_CLOSE int out_end = out;
    AUTO_CLOSE int err_end = err;
    AUTO_CLOSE int input = open_input(spec->input);
    if (input < 0)
        return errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out_end, STDOUT_FILENO);
    if (!spec->share_stderr)
        posix_spawn_file_actions_adddup2(&actions, err_end, STDERR_FILENO);
    int failure = posix_spawn(child, spec->argv.items[0], &actions, NULL,
                              strlist_vector(arena, &spec->argv), strlist_vector(arena, spec->env));
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* Reads what is ready, and says whether anything was. */
static bool drain(struct pollfd pipes[2], struct buf texts[2], int wait_ms)
{
    if (poll(pipes, 2, wait_ms) <= 0)
        return false;
    for (int i = 0; i < 2; i++) {
        if (!pipes[i].revents)
            continue;
        char chunk[8192];
        ssize_t length = read(pipes[i].fd, chunk, sizeof chunk);
        if (length <= 0)
            pipes[i].fd = -1;
        else if (texts[i].length < FILE_LIMIT_BYTES)
            buf_add_bytes(&texts[i], chunk, (size_t)length);
    }
    return true;
}

/* Follows the child, not its pipes: a daemon that it starts may hold them open. */
static void supervise(pid_t child, int timeout_s, struct pollfd pipes[2], struct buf texts[2],
                      struct process_result *result)
{
    long long deadline = clock_ms() + timeout_s * 1000LL;
    int status = 0;
    pid_t ended;
    for (long pause_ns = 20000; (ended = waitpid(child, &status, WNOHANG)) == 0;) {
        if (timeout_s && clock_ms() >= deadline) {
            /* Not waited for: a process stuck inside the GPU driver may never die. */
            kill(child, SIGKILL);
            *result = (struct process_result){.end = PROCESS_TIMED_OUT, .code = timeout_s};
            return;
        }
        if (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
            drain(pipes, texts, 50);
        } else {
            nanosleep(&(struct timespec){.tv_nsec = pause_ns}, NULL);
            pause_ns += pause_ns < 20000000 ? pause_ns / 2 : 0;
        }
    }
    for (int reads = 0; reads < 256 && drain(pipes, texts, 0);)
        reads++;
    if (ended < 0)
        *result = (struct process_result){.end = PROCESS_EXITED, .code = -1};
    else if (WIFSIGNALED(status))
        *result = (struct process_result){.end = PROCESS_KILLED, .code = WTERMSIG(status)};
    else
        *result =
            (struct process_result){.code = WEXITSTATUS(status), .succeeded = !WEXITSTATUS(status)};
}

struct error *process_run(struct arena *arena, const struct process_spec *spec,
                          struct process_result *result)
{
    int out[2] = {-1, -1}, err[2] = {-1, -1};
    bool piped = pipe2(out, O_CLOEXEC) == 0 && pipe2(err, O_CLOEXEC) == 0;
    AUTO_CLOSE int out_end = out[0];
    AUTO_CLOSE int err_end = err[0];
    pid_t child = 0;
    /* An ignored SIGCHLD is inherited, and would throw the exit status away. */
    (void)signal(SIGCHLD, SIG_DFL);
    if (!piped || (errno = spawn(arena, spec, out[1], err[1], &child)))
        return error_errno(arena, "cannot run %s", spec->argv.items[0]);
    struct pollfd pipes[2] = {{out_end, POLLIN, 0}, {err_end, POLLIN, 0}};
    struct buf texts[2] = {{.arena = arena}, {.arena = arena}};
    supervise(child, spec->timeout_s, pipes, texts, result);
    result->out = buf_text(&texts[0]);
    result->err = buf_text(&texts[1]);
    return NULL;
}

const char *process_ending(struct arena *arena, const struct process_result *result)
{
    if (result->end == PROCESS_TIMED_OUT)
        return str_format(arena, "timed out after %d s", result->code);
    if (result->end == PROCESS_KILLED)
        return str_format(arena, "crashed (%s)", strsignal(result->code));
    return str_format(arena, "exited with status %d", result->code);
}
