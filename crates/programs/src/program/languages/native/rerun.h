/* Runs case after case in one process, each from the same state. On small cases that is about ten
 * times as fast as a fork for each.
 *
 * All writable memory is saved before the first case, and restored after each. The kernel's state
 * cannot be restored, so a seccomp filter allows only the system calls that do not change it, and
 * turns an exit into a jump back to the harness. On any other call this process gives up, and the
 * server runs that case and all later ones in forks. */
#if defined(__linux__) && defined(__GLIBC__) && !defined(GRIDFUZZ_SANITIZERS) && \
    (defined(__x86_64__) || defined(__AARCH64EL__))
#include <alloca.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>

enum { CAN_RERUN = 1, PAGE = 4096, MOST_REGIONS = 64, MOST_SAVED = 1024, MOST_LIVE = 16384 };
/* The heap and the stack are grown this far at the start, so that they seldom grow in a case. */
enum { ROOM = 8 << 20 };
/* Each page that any case has touched must be checked after every later one. After so many cases in
 * a row that needed few of those pages, the process ends and the server forks a new one. */
enum { MOST_WASTEFUL_CASES = 64 };
/* The filter sets this bit in a trap's data for an exit, and puts the exit code in the low byte. */
enum { EXITED = 0x100 };

ASIDE static struct {
    ucontext_t harness, solution;
    int status;
    void *heap_end;
    size_t region_count, saved_count, live_count;
    struct { char *start, *end; int is_of_a_file; } regions[MOST_REGIONS];
    /* Both lists are sorted by address. A page is live if it may hold anything but zeros. One that
     * was not saved is restored to zeros. */
    char *saved_from[MOST_SAVED];
    struct { char *address; const char *contents; } live[MOST_LIVE];
    unsigned char resident[PAGE];
    _Alignas(PAGE) char zeros[PAGE], saved[MOST_SAVED][PAGE], stack[64 << 10];
} *memory;

static void quit(int code) { syscall(SYS_exit, code); }

static void on_system_call(int number, siginfo_t *trap, void *context) {
    (void)number, (void)context;
    if (!(trap->si_errno & EXITED)) quit(1);
    memory->status = (trap->si_errno & 0xff) << 8;
    setcontext(&memory->harness);
}

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define IF_EQUAL(value, skipped) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, skipped)
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_##action)
#define ALLOW(call) IF_EQUAL(SYS_##call, 1), RETURN(ALLOW)

static void filter_system_calls(void) {
    struct sock_filter steps[] = {
        LOAD(nr),
        ALLOW(read), ALLOW(write), ALLOW(readv), ALLOW(writev), ALLOW(pread64), ALLOW(pwrite64),
        ALLOW(lseek), ALLOW(ftruncate), ALLOW(fstat), ALLOW(newfstatat), ALLOW(statx),
        ALLOW(ioctl), ALLOW(fcntl), ALLOW(ppoll), ALLOW(brk), ALLOW(mincore), ALLOW(futex),
        ALLOW(rt_sigprocmask), ALLOW(rt_sigreturn), ALLOW(tgkill), ALLOW(getpid), ALLOW(gettid),
        ALLOW(getrandom), ALLOW(getrusage), ALLOW(gettimeofday), ALLOW(exit),
#ifdef SYS_poll
        ALLOW(poll),
#endif
#ifdef GRIDFUZZ_RUST
        /* Rust's runtime sets the same handlers on every start, so this changes nothing. */
        ALLOW(rt_sigaction),
#endif
        IF_EQUAL(SYS_exit_group, 4),
        LOAD(args[0]),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, 0xff),
        BPF_STMT(BPF_ALU | BPF_OR | BPF_K, SECCOMP_RET_TRAP | EXITED),
        BPF_STMT(BPF_RET | BPF_A, 0),
        /* The clocks above these count CPU time, which would include earlier cases. */
        IF_EQUAL(SYS_clock_gettime, 3),
        LOAD(args[0]),
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, CLOCK_MONOTONIC, 1, 0),
        RETURN(ALLOW),
        RETURN(TRAP),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    struct sigaction action = {.sa_sigaction = on_system_call, .sa_flags = SA_SIGINFO};
    if (sigaction(SIGSYS, &action, 0) || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) quit(1);
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) quit(1);
}

static void find_regions(void) {
    long file = syscall(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY), length = 0, more;
    char *line = batch->piece;
    while ((more = syscall(SYS_read, file, line + length, PIECE - 1 - length)) > 0) length += more;
    if (syscall(SYS_close, file) || length == PIECE - 1) quit(1);
    line[length] = '\0';
    /* A line is "START-END rw-p OFFSET DEVICE INODE NAME". */
    for (; *line; line = strchr(line, '\n') + 1) {
        char *start = (char *)strtoull(line, &line, 16), *end = (char *)strtoull(line + 1, &line, 16);
        if (line[2] != 'w' || line[4] != 'p') continue;
        if (memory->region_count == MOST_REGIONS) quit(1);
        line = strchr(strchr(line, ':'), ' ');
        size_t region = memory->region_count++;
        memory->regions[region].start = start;
        memory->regions[region].end = end;
        memory->regions[region].is_of_a_file = line[1] != '0';
    }
}

/* Lists the pages that may hold anything but zeros. Returns 0 if there are too many. */
static int find_live_pages(void) {
    size_t count = 0, saved = 0;
    for (size_t region = 0; region < memory->region_count; region++) {
        char *page = memory->regions[region].start, *end = memory->regions[region].end;
        for (size_t i = 0; page < end; page += PAGE, i = (i + 1) % PAGE) {
            size_t rest = (size_t)(end - page), most = (size_t)PAGE * PAGE;
            if (!i && mincore(page, rest < most ? rest : most, memory->resident)) return 0;
            int was_saved = saved < memory->saved_count && memory->saved_from[saved] == page;
            if (!(was_saved || memory->regions[region].is_of_a_file || memory->resident[i] & 1)) continue;
            if (count == MOST_LIVE) return 0;
            memory->live[count].address = page;
            memory->live[count++].contents = was_saved ? memory->saved[saved++] : memory->zeros;
        }
    }
    memory->live_count = count;
    return 1;
}

static void save_memory(void) {
    memory->heap_end = sbrk(0);
    find_regions();
    if (!find_live_pages() || memory->live_count > MOST_SAVED) quit(1);
    for (size_t i = 0; i < memory->live_count; i++) {
        memory->saved_from[i] = memory->live[i].address;
        memory->live[i].contents = memcpy(memory->saved[i], memory->live[i].address, PAGE);
    }
    memory->saved_count = memory->live_count;
}

/* Returns how many pages had changed. */
static size_t restore_memory(void) {
    if (sbrk(0) != memory->heap_end) syscall(SYS_brk, memory->heap_end);
    size_t changed = 0;
    for (size_t i = 0; i < memory->live_count; i++) {
        if (!memcmp(memory->live[i].address, memory->live[i].contents, PAGE)) continue;
        memcpy(memory->live[i].address, memory->live[i].contents, PAGE);
        changed++;
    }
    return changed;
}

static void run_each_case(void) {
    struct rusage before, after;
    save_memory();
    filter_system_calls();
    getrusage(RUSAGE_SELF, &before);
    uint64_t least_peak = peak_of(&before);
    batch->cpu_before = microseconds(before.ru_utime) + microseconds(before.ru_stime);
    for (int wasteful_cases = 0; wasteful_cases < MOST_WASTEFUL_CASES; before = after) {
        load_case(0);
        batch->is_running = 1;
        swapcontext(&memory->harness, &memory->solution);
        batch->is_running = 0;
        getrusage(RUSAGE_SELF, &after);
        /* The list of live pages can only have changed if there was a page fault. */
        int faulted = after.ru_minflt != before.ru_minflt || after.ru_majflt != before.ru_majflt;
        int can_go_on = !faulted || find_live_pages();
        int outgrew = sbrk(0) != memory->heap_end || peak_of(&after) > peak_of(&before) + ROOM / 8;
        size_t changed = can_go_on ? restore_memory() : 0;
        uint64_t peak = outgrew || !can_go_on ? peak_of(&after) : least_peak + changed * PAGE;
        finish_case(memory->status, &after, peak, lseek(batch->answer, 0, SEEK_CUR));
        int is_wasteful = memory->live_count > memory->saved_count + 4 * changed + 64;
        wasteful_cases = is_wasteful ? wasteful_cases + 1 : 0;
        if (!can_go_on || peak_of(&after) > (uint64_t)MOST_LIVE * PAGE) break;
        if (!await_case() || !case_is_small()) break;
    }
    quit(0);
}

__attribute__((noinline)) static void make_room(void) {
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT32_MAX);
    mallopt(M_TOP_PAD, ROOM);
    void *volatile block = malloc(ROOM / 8);
    free(block);
    *(volatile char *)alloca(stack_size / 2 < ROOM ? stack_size / 2 : ROOM) = 0;
}

/* Returns once for each case, like setjmp, and the solution then starts. */
static void rerun_cases(void) {
    if (sysconf(_SC_PAGESIZE) != PAGE) quit(1);
    /* By this name gridfuzz tells it from a child that the solution has left behind. */
    prctl(PR_SET_NAME, "gridfuzz-worker");
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    /* Rust's runtime maps a stack for its own handlers only if it finds none. */
    guard_the_stack();
    make_room();
    memory = shared_memory(sizeof *memory);
    getcontext(&memory->harness);
    memory->harness.uc_stack = (stack_t){.ss_sp = memory->stack, .ss_size = sizeof memory->stack};
    makecontext(&memory->harness, run_each_case, 0);
    swapcontext(&memory->solution, &memory->harness);
}

#define IS_RERUNNING (memory != 0)
#else
enum { CAN_RERUN = 0, IS_RERUNNING = 0 };
static void rerun_cases(void) {}
#endif

#if defined(GRIDFUZZ_RUST) && defined(__linux__)
#include <errno.h>

int __real_pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes);

/* Rust's runtime asks where the stack ends, which opens a file. It manages without an answer. */
int __wrap_pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
    return IS_RERUNNING ? ENOSYS : __real_pthread_getattr_np(thread, attributes);
}
#endif
