#include "model.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void model_fail(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    fputs("GPU model: ", stderr);
    vfprintf(stderr, format, list);
    fputc('\n', stderr);
    va_end(list);
    _Exit(70);
}

void model_log(const char *format, ...)
{
    const char *path = getenv("GPU_MODEL_LOG");
    if (!path)
        return;
    FILE *out = fopen(path, "a");
    if (!out)
        model_fail("cannot write %s", path);
    va_list list;
    va_start(list, format);
    vfprintf(out, format, list);
    va_end(list);
    fputc('\n', out);
    fclose(out);
}

void *model_resize(void *block, size_t count, size_t item_bytes)
{
    count += count == 0;
    block = block ? reallocarray(block, count, item_bytes) : calloc(count, item_bytes);
    if (!block)
        model_fail("the host's memory ran out");
    return block;
}
