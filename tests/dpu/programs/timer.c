/* dpu_timer SCENE: uses PrIM's timer as benchmarks do. */
#include "timer.h"

#include <stdlib.h>
#include <unistd.h>

static void name_slots(Timer *timer)
{
    timer->time[TMR_ALLOC] = 0;
    timer->time[TMR_CPU] = 1500;
    for (int rep = 0; rep < 3; rep++) {
        start(timer, TMR_KERNEL, rep);
        usleep(2000);
        stop(timer, TMR_KERNEL);
        start(timer, 5, 0);
        stop(timer, 5);
    }
    printf("%f %f %f %f %f\n", timer->time[TMR_KERNEL], (double)timer->nanoseconds[TMR_KERNEL],
           timer->time[TMR_ALLOC], timer->time[TMR_LOAD], timer->time[8]);
    print(timer, TMR_CPU, 3);
    print(timer, TMR_FREE, 3);
    start(timer, TMR_KERNEL, 0);
    printf("\nzeroed %g\n", timer->time[TMR_KERNEL]);
    stop(timer, TMR_KERNEL);
}

static void overlap(Timer *timer)
{
    start(timer, TMR_WRITE, 0);
    start(timer, TMR_KERNEL, 0);
    stop(timer, TMR_WRITE);
    usleep(3000);
    stop(timer, TMR_KERNEL);
    start(timer, TMR_KERNEL, 1);
    usleep(3000);
    stop(timer, TMR_KERNEL);
}

static void misuse(Timer *timer)
{
    start(timer, 7, 0);
    stop(timer, 7);
    start(timer, -1, 0);
    stop(timer, 1);
    print(timer, 1000, 1);
}

/* As when a function's Timer comes back to life after another call has used part of the stack. */
static void reuse(Timer *timer)
{
    for (size_t spoilt_bytes = 0; spoilt_bytes <= sizeof *timer; spoilt_bytes += 8) {
        memset((char *)(timer + 1) - spoilt_bytes, 0xab, spoilt_bytes);
        start(timer, TMR_FREE, 0);
        stop(timer, TMR_FREE);
        startTimer(timer);
        stopTimer(timer);
    }
    printf("%zu\n", sizeof *timer / 8 + 1);
}

static void use_members(void)
{
    static struct {
        Timer up, down;
    } both;
    start(&both.up, 0, 0);
    stop(&both.up, 0);
    start(&both.up, 1, 0);
    stop(&both.up, 1);
    start(&both.down, 1, 0);
    stop(&both.down, 1);
    start(&both.down, 2, 0); /* up has no such phase */
    stop(&both.down, 2);
    printall(&both.down, 1);
}

int main(int argc, char **argv)
{
    Timer clock;
    memset(&clock, 0xab, sizeof clock);
    if (argc < 2) {
        startTimer(&clock);
        usleep(2000);
        stopTimer(&clock);
        printf("%f\n", (double)getElapsedTime(clock));
    } else if (argv[1][0] == 's') {
        use_members();
    } else if (argv[1][0] == 'f') {
        static Timer forgotten;
        start(&forgotten, TMR_WRITE, 0);
        start(&forgotten, TMR_KERNEL, 0);
        stop(&forgotten, TMR_WRITE);
    } else if (argv[1][0] == 'r') {
        reuse(&clock);
    } else {
        (argv[1][0] == 'n' ? name_slots : argv[1][0] == 'o' ? overlap : misuse)(&clock);
    }
    return 0;
}
