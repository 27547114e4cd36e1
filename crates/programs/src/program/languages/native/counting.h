/* In a counting build, counts how often each basic block runs and measures the deepest stack. The
 * counters are in shared memory, so the server can read them even if the child crashes. */

/* Writes a number and a space. The state of printf belongs to the solution, so it is not used. */
static char *put_number(char *text, uint64_t number) {
    char digits[20];
    int count = 0;
    do digits[count++] = (char)('0' + number % 10);
    while (number /= 10);
    while (count) *text++ = digits[--count];
    *text++ = ' ';
    return text;
}

#ifdef GRIDFUZZ_COUNTS
#include <stdio.h>

enum { MOST_SITES = 1 << 23, MOST_REACHED = 1 << 17, LONGEST_PAIR = 32 };

ASIDE static struct {
    uint64_t deepest;
    uint32_t reached_count, reached[MOST_REACHED];
    uint64_t counts[MOST_SITES];
    char text[MOST_REACHED * LONGEST_PAIR];
} *tally;

static inline void count_site(uintptr_t site, uintptr_t frame) {
    static __thread __attribute__((tls_model("initial-exec"))) uintptr_t highest_frame;
    site %= MOST_SITES;
    if (!tally->counts[site]++) tally->reached[tally->reached_count++ % MOST_REACHED] = (uint32_t)site;
    if (frame > highest_frame) highest_frame = frame;
    if (highest_frame - frame > tally->deepest) tally->deepest = highest_frame - frame;
}

extern const char __executable_start[];

#ifdef GRIDFUZZ_RUST
/* LLVM gives each block a guard variable, and lists the blocks' addresses in the order of the guards. */
extern const uint32_t __start___sancov_guards[] __attribute__((weak));
extern const uintptr_t __start___sancov_pcs[] __attribute__((weak));
extern const uintptr_t __stop___sancov_pcs[] __attribute__((weak));

void __sanitizer_cov_trace_pc_guard_init(void) {}
void __sanitizer_cov_pcs_init(void) {}

void __sanitizer_cov_trace_pc_guard(const uint32_t *guard) {
    count_site((uintptr_t)(guard - __start___sancov_guards), (uintptr_t)__builtin_frame_address(0));
}
#else
/* GCC calls this from each block. The offset of the call in the binary identifies the block, and can
 * be divided by four because no two calls are closer than that. */
void __sanitizer_cov_trace_pc(void) {
    uintptr_t offset = (uintptr_t)__builtin_return_address(0) - (uintptr_t)__executable_start;
    count_site(offset / 4, (uintptr_t)__builtin_frame_address(0));
}
#endif

static void start_counting(void) {
    tally = shared_memory(sizeof *tally);
#ifdef GRIDFUZZ_RUST
    if (!getenv("GRIDFUZZ_LIST_SITES")) return;
    for (const uintptr_t *block = __start___sancov_pcs; block < __stop___sancov_pcs; block += 2) {
        printf("%jx\n", (uintmax_t)(*block - (uintptr_t)__executable_start));
    }
    exit(0);
#endif
}

static uint64_t deepest_stack(void) { return tally->deepest; }

static struct iovec take_counts(void) {
    char *end = tally->text;
    for (uint32_t i = 0; i < tally->reached_count && i < MOST_REACHED; i++) {
        uint32_t site = tally->reached[i];
        end = put_number(put_number(end, site), tally->counts[site]);
        tally->counts[site] = 0;
    }
    tally->deepest = tally->reached_count = 0;
    return (struct iovec){tally->text, (size_t)(end - tally->text)};
}
#else
static void start_counting(void) {}
static uint64_t deepest_stack(void) { return 0; }
static struct iovec take_counts(void) { return (struct iovec){0, 0}; }
#endif

static void forget_counts(void) { take_counts(); }
