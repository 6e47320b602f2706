#include "machine.h"

#include <fcntl.h>
#include <unistd.h>

static int own_stderr;

void start_listening(void)
{
    own_stderr = dup(STDERR_FILENO);
    const int fd = open("said", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    dup2(fd, STDERR_FILENO);
    close(fd);
}

const char *said(dpu_error_t status, dpu_error_t expected)
{
    dup2(own_stderr, STDERR_FILENO);
    close(own_stderr);
    const char *text = read_file("said", NULL);
    if (status != expected)
        test_fail("the status is %d, not %d, after: %s", status, expected, text ? text : "");
    return text ? text : "";
}

void compile(const char *compiler, const char *options, const char *source)
{
    need_program(compiler);
    shell_ok("LAPWING_DPU_CC=%s lapwing dpu dpu-upmem-dpurte-clang -O2 %s -o task %s", compiler,
             options, source);
}

struct dpu_set_t allocate(uint32_t dpus)
{
    struct dpu_set_t set;
    SAID(dpu_alloc(dpus, NULL, &set), DPU_OK);
    return set;
}

struct dpu_set_t loaded(uint32_t dpus, const char *path)
{
    const struct dpu_set_t set = allocate(dpus);
    assert_ok(dpu_load(set, path, NULL));
    return set;
}

struct dpu_set_t dpu_at(struct dpu_set_t set, uint32_t index)
{
    struct dpu_set_t dpu;
    uint32_t i;
    DPU_FOREACH(set, dpu, i)
        if (i == index)
            return dpu;
    test_fail("the set has no DPU %u", index);
}

void give_order(struct dpu_set_t set, struct order order)
{
    assert_ok(dpu_copy_to(set, "order", 0, &order, sizeof order));
}

dpu_error_t perform(struct dpu_set_t set, struct order order)
{
    give_order(set, order);
    return dpu_launch(set, DPU_SYNCHRONOUS);
}

uint64_t word_at(struct dpu_set_t dpu, const char *name, uint32_t offset)
{
    uint64_t word;
    assert_ok(dpu_copy_from(dpu, name, offset, &word, sizeof word));
    return word;
}

uint32_t number_of(struct dpu_set_t dpu, const char *name)
{
    uint32_t number;
    assert_ok(dpu_copy_from(dpu, name, 0, &number, sizeof number));
    return number;
}

const char *trail_of(struct dpu_set_t dpu)
{
    char trail[TRAIL_LENGTH];
    assert_ok(dpu_copy_from(dpu, "trail", 0, trail, sizeof trail));
    return text_of("%s", trail);
}

void need_signals(void)
{
    if (strstr(TEST_SANITIZE, "thread"))
        test_skip("ThreadSanitizer holds back the signals that interrupt a tasklet");
}
