/* Makes any C, C++ or Rust binary a warm worker. It takes over before the solution's own
 * initialisers, and each child goes on from there as a new process would.
 *
 * A solution's globals override libc's, so this avoids names as tempting as `read`. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __GLIBC__
pid_t __fork(void);
#define fork __fork
#endif

enum { REQUESTS = 5, REPLIES = 6 };

#ifdef __APPLE__
enum { MAXRSS_UNIT = 1 };
#else
enum { MAXRSS_UNIT = 1024 };
#endif

static long long microseconds(struct timeval time) {
    return time.tv_sec * 1000000LL + time.tv_usec;
}

__attribute__((constructor(102))) static void serve(void) {
    if (!getenv("GRIDFUZZ_WARM")) return;
    unsetenv("GRIDFUZZ_WARM");
    char request;
    struct iovec one_byte = {&request, 1};
    while (readv(REQUESTS, &one_byte, 1) == 1) {
        pid_t child = fork();
        if (child == 0) return;
        int status;
        struct rusage usage;
        if (child < 0 || wait4(child, &status, 0, &usage) < 0) _exit(1);
        long long cpu = microseconds(usage.ru_utime) + microseconds(usage.ru_stime);
        dprintf(REPLIES, "%d %lld %lld\n", status, cpu, (long long)usage.ru_maxrss * MAXRSS_UNIT);
    }
    _exit(0);
}
