/* bench_launch COMMAND...: runs the command, and prints its exit status, CPU seconds and peak bytes.
 *
 * A child starts with its parent's peak memory and pays for tearing down its parent's mappings, so the parent
 * has to be as small as this. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_NOT_STARTED = 127, STATUS_SIGNALLED = 128 };

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

static _Noreturn void become(char **command)
{
    if (freopen("/dev/null", "w", stdout))
        execv(command[0], command);
    perror(command[0]);
    _exit(STATUS_NOT_STARTED);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: bench_launch COMMAND...\n", stderr);
        return EXIT_FAILURE;
    }
    pid_t child = fork();
    if (child == 0)
        become(argv + 1);

    int status;
    struct rusage usage;
    if (child < 0 || waitpid(child, &status, 0) < 0 || getrusage(RUSAGE_CHILDREN, &usage) != 0) {
        perror("bench_launch");
        return EXIT_FAILURE;
    }
    printf("%d %.6f %ld\n", WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNALLED + WTERMSIG(status),
           seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime), usage.ru_maxrss * 1024);
    return EXIT_SUCCESS;
}
