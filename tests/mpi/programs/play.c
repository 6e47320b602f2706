/*
 * An MPI program that does what its arguments say, in order. "2:STEP" is a step for rank 2 alone.
 *   pLEVEL  pLEVEL=NAME   MPI_Pcontrol       +NAME -NAME   begin and end a phase
 *   sFROM,TO,BYTES        a message          aCOUNT        as many MPI_Allreduce
 *   b                     MPI_Barrier        wMS           sleep
 *   tMS                   two threads that each wait that long in MPI_Recv
 *   kSIGNAL  x  hang      die, MPI_Abort, or wait for a message that never comes
 *   fPATH=TEXT            write a file       vNAME=NUMBER  set a parameter
 *   calls                 one call of each kind: see calls.c
 */
#include "calls.h"

#include <lapwing.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int rank;

static int number(const char *text, char **rest)
{
    return (int)strtol(text, rest, 10);
}

static void send_message(char *text)
{
    const int from = number(text, &text), to = number(text + 1, &text),
              size = number(text + 1, NULL);
    char *bytes = calloc((size_t)size + 100, 1);
    if (rank == from)
        MPI_Send(bytes, size, MPI_BYTE, to, 0, MPI_COMM_WORLD);
    if (rank == to)
        MPI_Recv(bytes, size + 100, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    free(bytes);
}

static void *receive(void *unused)
{
    int value;
    MPI_Recv(&value, 1, MPI_INT, rank, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return unused;
}

static void wait_in_threads(int ms)
{
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, receive, NULL);
    usleep((useconds_t)ms * 1000);
    for (int i = 0; i < 2; i++)
        PMPI_Send(&i, 1, MPI_INT, rank, 7, MPI_COMM_WORLD);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

static void control(char *text)
{
    const int level = number(text, &text);
    if (*text == '=')
        MPI_Pcontrol(level, text + 1);
    else
        MPI_Pcontrol(level, (const char *)8); /* what one argument leaves in the next register */
}

static void write_text(char *text)
{
    FILE *file = fopen(strsep(&text, "="), "w");
    if (!file || fprintf(file, "%s\n", text) < 0 || fclose(file) != 0)
        abort();
}

static void set_parameter(char *text)
{
    const char *name = strsep(&text, "=");
    lw_param_int(name, number(text, NULL));
}

static void play(char *step)
{
    double value = 1, sum;
    const int amount = number(step + 1, NULL);
    switch (step[0]) {
    case 'p':
        control(step + 1);
        break;
    case '+':
        lw_begin(step + 1);
        break;
    case '-':
        lw_end(step + 1);
        break;
    case 's':
        send_message(step + 1);
        break;
    case 'a':
        for (int i = 0; i < amount; i++)
            MPI_Allreduce(&value, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        break;
    case 'b':
        MPI_Barrier(MPI_COMM_WORLD);
        break;
    case 'w':
        usleep((useconds_t)amount * 1000);
        break;
    case 't':
        wait_in_threads(amount);
        break;
    case 'f':
        write_text(step + 1);
        break;
    case 'v':
        set_parameter(step + 1);
        break;
    case 'k':
        raise(amount);
        break;
    case 'x':
        MPI_Abort(MPI_COMM_WORLD, 9);
        break;
    case 'h':
        receive(NULL);
        break;
    default:
        make_calls();
    }
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 1; i < argc; i++) {
        char *step = argv[i];
        if (step[0] >= '0' && step[0] <= '9' && number(step, &step) != rank)
            continue;
        play(step + (step[0] == ':'));
    }
    MPI_Finalize();
    if (rank == 0)
        puts("done");
    return 0;
}
