#include "election.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <lapwing/layer.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

/* The winner locks byte 0, and each candidate the byte after its rank. */
static int fd = -1;
static off_t own_byte;
static char path[PATH_MAX];

static int lock(int command, off_t start, off_t length, struct flock *range)
{
    *range = (struct flock){.l_type = F_WRLCK, .l_start = start, .l_len = length};
    return fcntl(fd, command, range);
}

/* Another user can foresee the name, and by locking it would leave the node without a reader. */
static int open_own(const char *name)
{
    const int file = open(name, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
    struct stat status;
    if (file < 0 || (fstat(file, &status) == 0 && status.st_uid == geteuid()))
        return file;
    close(file);
    return -1;
}

void lw_mpi_election_enter(void)
{
    const uint64_t job = lw_layer_job();
    struct utsname system;
    if (job == 0 || fd >= 0 || uname(&system) != 0)
        return;
    for (char *slash; (slash = strchr(system.nodename, '/'));)
        *slash = '_';
    /* Never the folder of the records: a lock on NFS can hang, and Lustre may have none. */
    const char *const folders[] = {"/dev/shm", "/tmp"};
    /* launch/mpi_layer.c knows these names too, and removes what a dead rank leaves. */
    for (size_t i = 0; fd < 0 && i < sizeof folders / sizeof *folders; i++) {
        snprintf(path, sizeof path, "%s/lapwing-%u-%016" PRIx64 "-%s.links", folders[i], geteuid(),
                 job, system.nodename);
        fd = open_own(path);
    }
    own_byte = lw_layer_launcher_rank() + 1;
    if (fd >= 0 && own_byte > 0)
        lock(F_OFD_SETLK, own_byte, 1, &(struct flock){0});
}

/* Where nobody can tell, every rank reads. The report takes one reader's figures for each node. */
bool lw_mpi_election_is_won(void)
{
    if (fd < 0)
        return true;
    /* The locks outlast the name, and a job that is killed then leaves nothing behind. */
    unlink(path);
    struct flock range;
    if (own_byte > 1 && lock(F_OFD_GETLK, 1, own_byte - 1, &range) == 0 && range.l_type != F_UNLCK)
        return false;
    return lock(F_OFD_SETLK, 0, 1, &range) == 0 || (errno != EAGAIN && errno != EACCES);
}
