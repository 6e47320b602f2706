/*
 * Does known amounts of work, in the steps that its arguments name: `toil begin:a fault:100 end`.
 * Status 77 means that this machine does not allow a step.
 */
#include <arpa/inet.h>
#include <fcntl.h>
#include <lapwing.h>
#include <lapwing/counters.h>
#include <lapwing/markers.h>
#include <net/if.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    MIB = 1 << 20,
    DATAGRAM_BYTES = 1000,
    MOST_THREADS = 16,
    NOT_ALLOWED = 77
};

/* The fields of a step after its name, as text and as numbers. */
struct step {
    char *text[3];
    size_t number[3];
};

static volatile char *buffer;
static size_t buffer_bytes;
static pthread_t team[MOST_THREADS];
static size_t team_size;
static pthread_barrier_t gate;
static struct step job;
static lw_parent_t parent;

static void require(bool holds, const char *what)
{
    if (!holds) {
        perror(what);
        exit(1);
    }
}

static volatile char *map(size_t bytes)
{
    void *block = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(block != MAP_FAILED, "mmap");
    madvise(block, bytes, MADV_NOHUGEPAGE);
    return block;
}

/* fault:PAGES */
static void do_fault(struct step step)
{
    const size_t bytes = step.number[0] * (size_t)getpagesize();
    volatile char *block = map(bytes);
    for (size_t at = 0; at < bytes; at += (size_t)getpagesize())
        block[at] = 1;
    munmap((void *)block, bytes);
}

/* map:MIB */
static void do_map(struct step step)
{
    buffer_bytes = step.number[0] * MIB;
    buffer = map(buffer_bytes);
}

static void do_unmap(struct step step)
{
    (void)step;
    munmap((void *)buffer, buffer_bytes);
}

/* touch:FROM_MIB:TO_MIB[:EVERY_NTH_PAGE] */
static void do_touch(struct step step)
{
    const size_t stride = step.number[2] ? step.number[2] * (size_t)getpagesize() : PAGE;
    for (size_t at = step.number[0] * MIB; at < step.number[1] * MIB; at += stride)
        buffer[at] = 1;
}

/* look:FROM_MIB:TO_MIB, which only reads */
static void do_look(struct step step)
{
    for (size_t at = step.number[0] * MIB; at < step.number[1] * MIB; at += PAGE)
        (void)buffer[at];
}

static double now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

/* churn:MIB:MS touches the start of the buffer over and over. */
static void do_churn(struct step step)
{
    for (const double end_ms = now_ms() + (double)step.number[1]; now_ms() < end_ms;)
        do_touch((struct step){.number = {0, step.number[0]}});
}

/* Prints the buffer's mappings, with their flags. */
static void do_mappings(struct step step)
{
    (void)step;
    FILE *file = fopen("/proc/self/smaps", "r");
    bool is_ours = false;
    for (char line[512], *rest; fgets(line, sizeof line, file);) {
        const size_t start = strtoul(line, &rest, 16);
        if (*rest == '-')
            is_ours = start < (size_t)buffer + buffer_bytes &&
                      strtoul(rest + 1, NULL, 16) > (size_t)buffer;
        if (is_ours && strncmp(line, "VmFlags", 7) == 0)
            fputs(line, stdout);
    }
    fclose(file);
}

static void work_in_phase(void)
{
    if (job.text[1])
        lw_begin(job.text[1]);
    do_fault(job);
    if (job.text[1])
        lw_end(NULL);
}

static void *work(void *unused)
{
    pthread_barrier_wait(&gate);
    if (job.text[1])
        lw_adopt(parent);
    work_in_phase();
    return unused;
}

/* team:THREADS starts threads, which wait. */
static void do_team(struct step step)
{
    team_size = step.number[0];
    pthread_barrier_init(&gate, NULL, (unsigned)team_size + 1);
    for (size_t i = 0; i < team_size; i++)
        require(pthread_create(&team[i], NULL, work, NULL) == 0, "pthread_create");
}

/* go:PAGES[:PHASE] makes each of them fault. With a third field, this thread does so too. */
static void do_go(struct step step)
{
    job = step;
    parent = lw_parent();
    if (step.text[2])
        lw_begin(step.text[1]);
    pthread_barrier_wait(&gate);
    if (step.text[2])
        do_fault(step);
    for (size_t i = 0; i < team_size; i++)
        pthread_join(team[i], NULL);
    if (step.text[2])
        lw_end(NULL);
    pthread_barrier_destroy(&gate);
}

/* write:BYTES */
static void do_write(struct step step)
{
    char *bytes = calloc(1, step.number[0]);
    const int fd = open("written", O_WRONLY | O_CREAT | O_APPEND, 0666);
    require(write(fd, bytes, step.number[0]) == (ssize_t)step.number[0], "write");
    close(fd);
    free(bytes);
}

/* put:LINK:TEXT replaces the file that a symbolic link names, at one stroke. */
static void do_put(struct step step)
{
    char *path = realpath(step.text[0], NULL);
    FILE *file = fopen("next", "w");
    require(path && file && fprintf(file, "%s\n", step.text[1]) > 0 && fclose(file) == 0 &&
                rename("next", path) == 0,
            step.text[0]);
    free(path);
}

/* await:LINK waits until someone has read that file. */
static void do_await(struct step step)
{
    const int fd = inotify_init();
    char event[256];
    require(inotify_add_watch(fd, step.text[0], IN_CLOSE_NOWRITE) >= 0 &&
                read(fd, event, sizeof event) > 0,
            "inotify");
    close(fd);
}

static void do_sleep(struct step step)
{
    usleep((useconds_t)step.number[0] * 1000);
}

/* spin:ROUNDS */
static void do_spin(struct step step)
{
#pragma GCC unroll 1 /* so that a round is a whole number of instructions */
    for (size_t i = 0; i < step.number[0]; i++)
        __asm__ volatile("");
}

/* pin:PROCESSOR */
static void do_pin(struct step step)
{
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(step.number[0], &set);
    if (sched_setaffinity(0, sizeof set, &set) != 0)
        _exit(NOT_ALLOWED);
}

/* Moves to a network namespace of its own, with only a loopback link. */
static void do_isolate(struct step step)
{
    (void)step;
    struct ifreq link = {.ifr_name = "lo", .ifr_flags = IFF_UP | IFF_LOOPBACK};
    if ((unshare(CLONE_NEWNET) != 0 && unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0) ||
        ioctl(socket(AF_INET, SOCK_DGRAM, 0), SIOCSIFFLAGS, &link) != 0)
        _exit(NOT_ALLOWED);
}

/* send:DATAGRAMS to itself */
static void do_send(struct step step)
{
    const int fd = socket(AF_INET, SOCK_DGRAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr *self = (struct sockaddr *)&address;
    require(bind(fd, self, sizeof address) == 0 &&
                getsockname(fd, self, &(socklen_t){sizeof address}) == 0,
            "bind");
    char bytes[DATAGRAM_BYTES] = {0};
    for (size_t i = 0; i < step.number[0]; i++)
        require(sendto(fd, bytes, sizeof bytes, 0, self, sizeof address) == sizeof bytes &&
                    recv(fd, bytes, sizeof bytes, 0) == sizeof bytes,
                "send");
    close(fd);
}

/* fork:PAGES:PHASE does that in a child. */
static void do_fork(struct step step)
{
    job = step;
    const pid_t child = fork();
    if (child == 0) {
        work_in_phase();
        exit(0);
    }
    int status;
    require(waitpid(child, &status, 0) == child && status == 0, "the child");
}

/* Closes all descriptors but the standard ones, as a daemon does. */
static void do_close(struct step step)
{
    (void)step;
    closefrom(3);
}

/* calls:COUNT:PHASE[:PAGES] */
static void do_calls(struct step step)
{
    for (size_t i = 0; i < step.number[0]; i++) {
        lw_begin(step.text[1]);
        if (step.number[2])
            do_fault((struct step){.number = {step.number[2]}});
        lw_end(NULL);
    }
}

/* Ends the main thread, and not the process. */
static void do_leave(struct step step)
{
    (void)step;
    pthread_exit(NULL);
}

#ifndef LAPWING_DISABLE
static int read_slowly(void *unused, uint64_t *raw)
{
    (void)unused;
    *raw = 0;
    return usleep(100000);
}

/* Registers user:slow, each of whose reads takes 100 ms. */
static void do_slow(struct step step)
{
    (void)step;
    struct lw_counter_info info = {sizeof info, .name = "n"};
    lw_counters_register(&(struct lw_counter_source){sizeof(struct lw_counter_source), "slow",
                                                     &info, 1, .read = read_slowly});
}

static void do_push(struct step step)
{
    lw_marker_push(&job, NULL, step.text[0], 0);
}
static void do_pop(struct step step)
{
    (void)step;
    lw_marker_pop(&job);
}
#endif

static void do_begin(struct step step)
{
    lw_begin(step.text[0]);
}
static void do_next(struct step step)
{
    lw_next(step.text[0]);
}
static void do_end(struct step step)
{
    lw_end(step.text[0]);
}
/* pass:BENCHMARK[:warmup] */
static void do_pass(struct step step)
{
    lw_rep_begin(step.text[0], step.text[1] != NULL);
}
static void do_passed(struct step step)
{
    (void)step;
    lw_rep_end();
}
static void do_items(struct step step)
{
    lw_items(step.number[0]);
}

#define STEP(name)                                                                                 \
    {                                                                                              \
#name, do_##name                                                                           \
    }
static const struct {
    const char *name;
    void (*run)(struct step);
} steps[] = {STEP(begin), STEP(next),     STEP(end),   STEP(pass),  STEP(passed),  STEP(items),
             STEP(calls), STEP(fault),    STEP(map),   STEP(unmap), STEP(touch),   STEP(look),
             STEP(churn), STEP(mappings), STEP(team),  STEP(go),    STEP(write),   STEP(put),
             STEP(await), STEP(sleep),    STEP(spin),  STEP(pin),   STEP(isolate), STEP(send),
             STEP(fork),  STEP(close),    STEP(leave),
#ifndef LAPWING_DISABLE
             STEP(slow),  STEP(push),     STEP(pop)
#endif
};

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        char *rest = argv[i];
        const char *name = strsep(&rest, ":");
        struct step step = {0};
        for (int field = 0; field < 3 && rest; field++) {
            step.text[field] = strsep(&rest, ":");
            step.number[field] = strtoul(step.text[field], NULL, 10);
        }
        size_t at = 0;
        while (at < sizeof steps / sizeof *steps && strcmp(steps[at].name, name) != 0)
            at++;
        require(at < sizeof steps / sizeof *steps, name);
        steps[at].run(step);
    }
    return 0;
}
