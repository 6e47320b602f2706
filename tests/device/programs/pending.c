/* pending [exit|kill|fork]: phases whose times come in after their repetitions, or never. */
#include <lapwing/collector.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Of five kernels, the second and fourth get their times, and the copy does. */
static void leave_some(const char *how)
{
    static struct lw_pending *volatile kernels[5]; /* so that a leak check finds them */
    for (int i = 0; i < 5; i++)
        kernels[i] = lw_pending_begin("queue", NULL, "kernel");
    lw_pending_end(lw_pending_begin("queue", NULL, "copy"), 1000);
    lw_pending_end(kernels[1], 1000);
    lw_pending_end(kernels[3], 1000);
    if (strcmp(how, "kill") == 0)
        raise(SIGKILL);
    if (strcmp(how, "fork") == 0 && fork() == 0)
        lw_pending_end(kernels[0], 1000);
    wait(NULL);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        leave_some(argv[1]);
        return 0;
    }
    struct lw_pending *outer[3], *inner[3];
    for (int pass = 0; pass < 3; pass++) {
        lw_param_int("late", pass == 2);
        lw_rep_begin("LATE", pass == 0);
        lw_begin("host");
        outer[pass] = lw_pending_begin("queue", NULL, "outer");
        inner[pass] = lw_pending_begin("queue", outer[pass], "inner");
        lw_pending_work(inner[pass], 4096, 0);
        lw_end("host");
        lw_rep_end();
    }
    for (int pass = 0; pass < 3; pass++) {
        lw_pending_end(inner[pass], 1000 * (uint64_t)(pass + 1));
        lw_pending_fail(outer[pass], "the queue broke");
    }
    lw_pending_work(NULL, 1, 1);
    lw_pending_end(NULL, 1);
    lw_pending_fail(NULL, NULL);
}
