/* What the processes of a launch and its supervisor agree on: its id, its file and its socket. */
#ifndef LW_RECORD_LAUNCH_H
#define LW_RECORD_LAUNCH_H

#include "base/file.h"
#include "record/chunk.h"

#include <sys/socket.h>
#include <sys/un.h>

/* A supervisor sets this to "ID:STEM", with the id in 16 hexadecimal digits. */
#define LW_LAUNCH_VARIABLE "LAPWING_LAUNCH"
#define LW_RECORD_SUFFIX ".lwr"

/*
 * The processes of a launch on one host append to one file, STEM.HOST.lwr. Each host has its own,
 * since appending from several hosts is not atomic on NFS.
 */
struct lw_record_file {
    uint64_t launch;
    struct lw_buffer stem; /* absolute */
    const char *suffix;    /* NULL for LW_RECORD_SUFFIX */
    struct lw_held_file file;
    struct lw_buffer pending;
};

uint64_t lw_random_id(void);

/* Starts a launch whose files go into `folder`. Nothing is created yet. */
void lw_record_file_start(struct lw_record_file *record, const char *folder);
/* The same for the ranks of a job, which all arrive at one launch. `job` is from lw_job_id. */
void lw_record_file_share(struct lw_record_file *record, const char *folder, uint64_t job);
/* Joins the launch in the value of LW_LAUNCH_VARIABLE. False if that is malformed. */
bool lw_record_file_join(struct lw_record_file *record, const char *value);
void lw_record_file_add_variable(const struct lw_record_file *record, struct lw_buffer *out);
/* For a message: the folder, cut to a length that leaves room for the rest. */
struct lw_span lw_record_file_folder(const struct lw_record_file *record);
void lw_record_file_add_path(const struct lw_record_file *record, struct lw_buffer *out);
/* Its descriptor, after creating the folder and the file if need be; or -1. Sets errno. */
int lw_record_file_open(struct lw_record_file *record);
/* Appends a chunk in one write, and opens the file for that. Sets errno. */
bool lw_record_file_append(struct lw_record_file *record, enum lw_chunk_kind kind, uint64_t stream,
                           uint64_t offset, struct lw_span payload);
void lw_record_file_free(struct lw_record_file *record);

/* What stands for the launch in the address of a supervisor that is one rank of many. */
uint64_t lw_launch_seat(uint64_t launch);
/* The abstract address on which a launch's supervisor takes segments. Gives its length. */
socklen_t lw_launch_address(uint64_t launch, struct sockaddr_un *address);
/* Whether the other end of a connection runs as this user. */
bool lw_peer_is_same_user(int fd);

#endif
