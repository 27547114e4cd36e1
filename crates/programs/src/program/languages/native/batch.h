/* Reads batches of cases and writes the replies, in the protocol that harness.md describes. */

enum { ARGUMENTS = 3, ANSWER = 4, REQUESTS = 5, REPLIES = 6, DONE = 7 };
enum { MOST_CASES = 4096, LARGEST_REQUEST = 1 << 30, SMALL_CASE = 32 << 10, PIECE = 64 << 10 };
#ifdef __APPLE__
enum { MAXRSS_UNIT = 1 };
#else
enum { MAXRSS_UNIT = 1024 };
#endif

ASIDE static struct {
    int input, answer, is_running;
    size_t count, next, loaded_length;
    uint64_t cpu_before;
    char *request, *next_case;
    size_t lengths[MOST_CASES];
    char piece[PIECE];
} *batch;

static void open_batches(void) {
    /* With malloc, each case would find old requests in memory that a new process finds zeroed. */
    batch = shared_memory(sizeof *batch);
    batch->request = shared_memory(LARGEST_REQUEST);
    int is_function = getenv("GRIDFUZZ_FUNCTION") != 0;
    batch->input = is_function ? ARGUMENTS : 0;
    batch->answer = is_function ? ANSWER : 1;
}

static int receive(char **end) {
    struct iovec room = {*end, (size_t)(batch->request + LARGEST_REQUEST - *end)};
    ssize_t received = readv(REQUESTS, &room, 1);
    *end += received;
    return received > 0;
}

/* Waits for a batch if the last one is done. Returns 0 when gridfuzz has closed the pipe. */
static int await_case(void) {
    if (batch->next < batch->count) return 1;
    char *at = batch->request, *end = at;
    size_t count = 0, length = 0, total = 0;
    for (char byte = 0; byte != '\n';) {
        if (count == MOST_CASES || (at == end && !receive(&end))) return 0;
        byte = *at++;
        if (byte >= '0') {
            length = 10 * length + (size_t)(byte - '0');
        } else {
            total += batch->lengths[count++] = length;
            length = 0;
        }
    }
    while (end < at + total) {
        if (!receive(&end)) return 0;
    }
    batch->count = count;
    batch->next = 0;
    batch->next_case = at;
    return 1;
}

static int case_is_small(void) { return batch->lengths[batch->next] <= SMALL_CASE; }

/* Puts the next case in the input file. The answer file need not be emptied if the caller will take
 * the answer's length from the file's offset. */
static void load_case(int clears_answer) {
    size_t length = batch->lengths[batch->next];
    if (length < batch->loaded_length && ftruncate(batch->input, (off_t)length)) _exit(1);
    if (pwrite(batch->input, batch->next_case, length, 0) != (ssize_t)length) _exit(1);
    if (clears_answer && ftruncate(batch->answer, 0)) _exit(1);
    batch->loaded_length = length;
    lseek(batch->input, 0, SEEK_SET);
    lseek(batch->answer, 0, SEEK_SET);
}

static uint64_t peak_of(const struct rusage *usage) {
    return (uint64_t)usage->ru_maxrss * MAXRSS_UNIT;
}

static uint64_t microseconds(struct timeval time) {
    return (uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_usec;
}

static void finish_case(int status, const struct rusage *usage, uint64_t peak, off_t length) {
    uint64_t cpu = microseconds(usage->ru_utime) + microseconds(usage->ru_stime);
    uint64_t stack = deepest_stack();
    struct iovec counts = take_counts();
    uint64_t fields[] = {
        (uint64_t)status, cpu - batch->cpu_before, peak, stack, (uint64_t)length, counts.iov_len,
    };
    batch->cpu_before = cpu;
    char head[128], *end = head;
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) end = put_number(end, fields[i]);
    end[-1] = '\n';

    struct iovec parts[] = {{head, (size_t)(end - head)}, {batch->piece, 0}, counts};
    off_t copied = 0;
    do {
        size_t wanted = length - copied < PIECE ? (size_t)(length - copied) : PIECE;
        if (pread(batch->answer, batch->piece, wanted, copied) != (ssize_t)wanted) _exit(1);
        copied += (off_t)wanted;
        parts[1].iov_len = wanted;
        if (writev(REPLIES, parts, copied < length ? 2 : 3) < 0) _exit(1);
        parts[0].iov_len = 0;
    } while (copied < length);
    if (length > PIECE && ftruncate(batch->answer, 0)) _exit(1);

    batch->next_case += batch->lengths[batch->next++];
    if (status) batch->next = batch->count;
    char go_on = '.';
    struct iovec mark = {&go_on, 1};
    if (batch->next == batch->count && writev(DONE, &mark, 1) < 0) _exit(1);
}
