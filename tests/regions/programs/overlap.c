/*
 * Plays its arguments, with a clock that only they move:
 *   [NAME  ]       a region            +NAME  -NAME  -  >NAME   begin, end, end the innermost, next
 *   {  }           a repetition        N                        N seconds pass
 *   cNAME  tNAME   a wrapped call of 1 s, here or in a thread
 * With "real" first, the clock is the real one, and the steps are played 100 times.
 */
#include <lapwing/layer.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static uint64_t now;

static uint64_t read_clock(void *unused)
{
    (void)unused;
    return now;
}

static void *call(void *name)
{
    uint32_t site = 0;
    lw_layer_call_begin(&site, name);
    now++;
    lw_layer_call_end(&site, name);
    lw_layer_call_bytes(8);
    return NULL;
}

static void play(char *step)
{
    pthread_t thread;
    char *name = step + 1;
    switch (step[0]) {
    case '[':
        lw_layer_region_begin(name);
        break;
    case ']':
        lw_layer_region_end();
        break;
    case '+':
        lw_begin(name);
        break;
    case '-':
        lw_end(*name ? name : NULL);
        break;
    case '>':
        lw_next(name);
        break;
    case '{':
        lw_rep_begin("pass", false);
        break;
    case '}':
        lw_rep_end();
        break;
    case 'c':
        call(name);
        break;
    case 't':
        pthread_create(&thread, NULL, call, name);
        pthread_join(thread, NULL);
        break;
    default:
        now += strtoull(step, NULL, 10);
    }
}

int main(int argc, char **argv)
{
    const bool is_real = argc > 1 && strcmp(argv[1], "real") == 0;
    if (!is_real)
        lw_set_clock(read_clock, NULL, 1);
    for (int round = 0; round < (is_real ? 100 : 1); round++)
        for (int i = 1; i < argc; i++)
            play(argv[i]);
    return 0;
}
