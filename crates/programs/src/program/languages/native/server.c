/* A fork server, linked into every C, C++ and Rust solution. It takes over before the solution's own
 * initialisers run, and each case goes on from there as a new process would. A large case gets a
 * fork. Small ones share a fork whose memory is restored after each, as rerun.h describes.
 *
 * A solution's global variable hides a libc function of the same name. So this file avoids functions
 * whose names a solution is likely to use, such as `read`, `write` and `fork`. */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __GLIBC__
pid_t __fork(void);
#define fork __fork
#endif

/* Keeps a variable away from the solution's global arrays, which it may write past their ends. */
#ifdef __ELF__
#define ASIDE __attribute__((section(".data")))
#else
#define ASIDE
#endif

/* Maps memory that the server shares with its children, and that is never restored. Only the pages
 * that are touched are allocated. */
static void *shared_memory(size_t bytes) {
    int kind = MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE;
    void *memory = mmap(0, bytes, PROT_READ | PROT_WRITE, kind, -1, 0);
    if (memory == MAP_FAILED) _exit(1);
    return memory;
}

#include "stack_guard.h"

#include "counting.h"

#include "batch.h"

#include "rerun.h"

#ifdef GRIDFUZZ_SANITIZERS
void __sanitizer_symbolize_pc(void *pc, const char *format, char *text, size_t size);
#endif

/* Most of the time of a sanitizer's report goes into reading the debugging data. Once the server has
 * read it, every later child inherits it. */
static void preload_symbols(void) {
#ifdef GRIDFUZZ_SANITIZERS
    char text[64];
    __sanitizer_symbolize_pc(__builtin_return_address(0), "%l", text, sizeof text);
#endif
}

__attribute__((constructor(101))) static void serve(void) {
    start_counting();
#if !defined(GRIDFUZZ_RUST) && !defined(GRIDFUZZ_SANITIZERS)
    guard_the_stack();
#endif
    if (!getenv("GRIDFUZZ_WARM")) return;
    unsetenv("GRIDFUZZ_WARM");
    open_batches();
    int may_rerun = CAN_RERUN;
    while (await_case()) {
        int reruns = may_rerun && case_is_small();
        if (!reruns) load_case(1);
        batch->cpu_before = 0;
        pid_t child = fork();
        if (child == 0) {
            if (reruns) rerun_cases();
            return;
        }
        int status;
        struct rusage usage;
        if (child < 0 || wait4(child, &status, 0, &usage) < 0) _exit(1);
        if (!reruns || (batch->is_running && WIFSIGNALED(status))) {
            finish_case(status, &usage, peak_of(&usage), lseek(batch->answer, 0, SEEK_END));
            if (status) preload_symbols();
        } else if (status) {
            /* The solution does something that cannot be undone, so its case starts over. */
            may_rerun = 0;
            forget_counts();
        }
        batch->is_running = 0;
    }
    _exit(0);
}
