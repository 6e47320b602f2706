/*
 * Makes the NVTX and Lapwing calls that its arguments spell out, each VERB or VERB=TEXT. A number
 * moves the clock. It prints what each push and pop gives.
 */
#include "clock.h"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <errno.h>
#include <lapwing/layer.h>
#include <nvtx3/nvToolsExt.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static nvtxDomainHandle_t domain;
static nvtxRangeId_t ids[10];
static size_t id_count;

static nvtxEventAttributes_t event_of(nvtxMessageType_t type, nvtxMessageValue_t message)
{
    return (nvtxEventAttributes_t){.version = NVTX_VERSION,
                                   .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
                                   .messageType = type,
                                   .message = message};
}

static void use_every_form(void)
{
    nvtxDomainHandle_t narrow = nvtxDomainCreateA("narrow"), wide = nvtxDomainCreateW(L"wide");
    const nvtxEventAttributes_t events[] = {
        event_of(NVTX_MESSAGE_TYPE_ASCII, (nvtxMessageValue_t){.ascii = "ex-a"}),
        event_of(NVTX_MESSAGE_TYPE_UNICODE, (nvtxMessageValue_t){.unicode = L"ex-w"}),
        event_of(NVTX_MESSAGE_TYPE_REGISTERED,
                 (nvtxMessageValue_t){.registered = nvtxDomainRegisterStringA(narrow, "kept-a")}),
        event_of(NVTX_MESSAGE_TYPE_REGISTERED,
                 (nvtxMessageValue_t){.registered = nvtxDomainRegisterStringW(wide, L"kept-w")}),
        event_of(NVTX_MESSAGE_UNKNOWN, (nvtxMessageValue_t){NULL})};
    const nvtxDomainHandle_t domains[] = {NULL, narrow, narrow, wide, wide};
    for (size_t i = 0; i < sizeof events / sizeof *events; i++) {
        nvtxDomainRangePushEx(domains[i], &events[i]);
        nvtxDomainRangePop(domains[i]);
        nvtxDomainRangeEnd(domains[i], nvtxDomainRangeStartEx(domains[i], &events[i]));
    }
    nvtxRangePushEx(&events[1]);
    nvtxRangePop();
    nvtxRangeEnd(nvtxRangeStartEx(&events[1]));
    nvtxRangePushW(L"w\u00e9\u20ac\U0001F426");
    nvtxRangePop();
    nvtxRangeEnd(nvtxRangeStartW(L"w\u00e9\u20ac\U0001F426"));
    nvtxRangePushA(NULL);
    nvtxRangePop();
    nvtxRangePushEx(NULL);
    nvtxRangePop();
    nvtxMarkA("an instant");
    nvtxDomainDestroy(narrow);
}

static void run_step(const char *step);

static void *run_in_thread(void *step)
{
    run_step(step);
    return NULL;
}

static void fork_and_wait(void)
{
    fflush(stdout);
    if (fork() > 0)
        wait(NULL);
}

static bool is(const char *step, const char *verb)
{
    return strcspn(step, "=") == strlen(verb) && strncmp(step, verb, strlen(verb)) == 0;
}

static void run_marker_step(const char *step, const char *text)
{
    const nvtxEventAttributes_t event =
        event_of(NVTX_MESSAGE_TYPE_ASCII, (nvtxMessageValue_t){.ascii = text});
    if (is(step, "push"))
        printf("%d ", domain ? nvtxDomainRangePushEx(domain, &event) : nvtxRangePushA(text));
    else if (is(step, "pop"))
        printf("%d ", domain ? nvtxDomainRangePop(domain) : nvtxRangePop());
    else if (is(step, "domain"))
        domain = *text ? nvtxDomainCreateA(text) : NULL;
    else if (is(step, "start"))
        ids[id_count++ % 10] = nvtxRangeStartA(text);
    else if (is(step, "stop"))
        nvtxRangeEnd(ids[*text - '0']);
    else if (is(step, "forms"))
        use_every_form();
    else if (is(step, "leak"))
        for (int i = 0; i < 100000; i++)
            nvtxRangePushA(text);
    else if (is(step, "unleak"))
        for (int i = 0; i < 100000; i++)
            nvtxRangePop();
    else
        pass_time(strtoull(step, NULL, 10));
}

static void run_step(const char *step)
{
    const char *text = strchr(step, '=') ? strchr(step, '=') + 1 : "";
    pthread_t thread;
    static uint32_t site;
    if (is(step, "begin"))
        lw_begin(text);
    else if (is(step, "next"))
        lw_next(text);
    else if (is(step, "end"))
        lw_end(NULL);
    else if (is(step, "bytes"))
        lw_bytes(100);
    else if (is(step, "rep"))
        lw_rep_begin(text, false);
    else if (is(step, "repend"))
        lw_rep_end();
    else if (is(step, "call"))
        lw_layer_call_begin(&site, "call"), pass_time(1), lw_layer_call_end(&site, "call");
    else if (is(step, "vanish"))
        _exit(0);
    else if (is(step, "fork"))
        fork_and_wait();
    else if (is(step, "thread") && pthread_create(&thread, NULL, run_in_thread, (void *)text) == 0)
        pthread_join(thread, NULL);
    else
        run_marker_step(step, text);
}

int main(int argc, char **argv)
{
    /* Otherwise the layer is the first to measure, on the real clock. */
    if (!getenv("REAL_CLOCK"))
        use_own_clock();
    for (int i = 1; i < argc; i++)
        run_step(argv[i]);
    errno = EDOM;
    nvtxRangeEnd(nvtxRangeStartA("last"));
    return errno != EDOM;
}
#endif
