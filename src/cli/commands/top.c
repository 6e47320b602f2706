#include "base/grid.h"
#include "base/number.h"
#include "cli/command.h"
#include "cli/top/page.h"
#include "cli/top/screen.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
    OPTION_PLAIN = 0x100,
    SEARCH_PAUSE_NS = 50 * 1000 * 1000, /* while there is nothing to show */
    LONGEST_INTERVAL_S = 86400
};

struct watch {
    struct lw_programs programs;
    uint64_t interval_ns;
    uint64_t pages_left;
};

static void pause_ns(uint64_t ns)
{
    nanosleep(&(struct timespec){(time_t)(ns / LW_NS_PER_SECOND), (long)(ns % LW_NS_PER_SECOND)},
              NULL);
}

static bool any_wanted_lives(const struct lw_programs *programs)
{
    LW_EACH(pid, &programs->wanted)
        if (lw_process_lives(*pid))
            return true;
    return false;
}

/* A program that was started just before us gets a moment to begin measuring. */
static bool await_first(struct lw_programs *programs)
{
    const uint64_t start_ns = lw_monotonic_ns();
    for (bool has_said = false;; pause_ns(SEARCH_PAUSE_NS)) {
        lw_programs_update(programs);
        if (programs->found.count > 0)
            return true;
        if (lw_monotonic_ns() - start_ns < LW_NS_PER_SECOND)
            continue;
        if (programs->trouble.message[0] || !any_wanted_lives(programs))
            return false;
        if (!has_said)
            lw_say("waiting for process %d to measure something", programs->wanted.items[0]);
        has_said = true;
    }
}

static int print_pages(struct watch *watch)
{
    struct lw_programs *programs = &watch->programs;
    if (!await_first(programs)) {
        lw_say("%s", programs->trouble.message[0] ? programs->trouble.message
                     : programs->wanted.count > 0
                         ? "the process ended before any measurement of it was seen"
                         : "no measured program of yours is running here; start one first");
        return LW_EXIT_USAGE;
    }
    for (const char *gap = "";; gap = "\n") {
        struct lw_buffer page = {0};
        lw_top_add_page(programs, lw_style_wants_colour(STDOUT_FILENO), &page);
        const bool printed = printf("%s%s", gap, lw_buffer_text(&page)) >= 0 && fflush(stdout) == 0;
        lw_buffer_free(&page);
        if (!printed || --watch->pages_left == 0)
            return LW_EXIT_FINE;
        /* A launcher may start more, and what has ended is not printed again meanwhile. */
        const bool had_ended = programs->running == 0;
        do {
            if (programs->running == 0 && !any_wanted_lives(programs))
                return LW_EXIT_FINE;
            pause_ns(watch->interval_ns);
            lw_programs_update(programs);
        } while (had_ended && programs->running == 0);
    }
}

static void show_pages(struct watch *watch)
{
    for (bool goes_on = true; goes_on && watch->pages_left > 0; watch->pages_left--) {
        lw_programs_update(&watch->programs);
        struct lw_buffer page = {0};
        lw_buffer_add_char(&page, '\n');
        lw_top_add_page(&watch->programs, lw_style_wants_colour(STDOUT_FILENO), &page);
        if (watch->programs.found.count == 0)
            lw_buffer_add_text(&page, "Waiting for a measured program to start.\n");
        char status[128];
        snprintf(status, sizeof status, " lapwing top   %zu running   every %s s",
                 watch->programs.running,
                 lw_format_real((double)watch->interval_ns / LW_NS_PER_SECOND).text);
        goes_on =
            lw_screen_show(status, lw_buffer_span(&page), lw_monotonic_ns() + watch->interval_ns);
        lw_buffer_free(&page);
    }
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {{"interval", required_argument, NULL, 'd'},
                                            {"count", required_argument, NULL, 'n'},
                                            {"plain", no_argument, NULL, OPTION_PLAIN},
                                            {0}};
    static struct watch watch = {.interval_ns = LW_NS_PER_SECOND, .pages_left = UINT64_MAX};
    bool is_plain = false;
    for (int option; (option = lw_next_option(argc, argv, "d:n:", options)) != -1;) {
        if (option == 'd')
            watch.interval_ns = lw_option_ns("--interval", optarg, 0.01, LONGEST_INTERVAL_S);
        else if (option == 'n')
            watch.pages_left = lw_option_number("--count", optarg, 1, INT64_MAX);
        else
            is_plain = true;
    }
    for (int i = optind; i < argc; i++) {
        const pid_t pid = (pid_t)lw_option_number("PID", argv[i], 1, INT32_MAX);
        if (!lw_process_lives(pid))
            lw_usage_error("no process %d is running", pid);
        (void)lw_array_push(&watch.programs.wanted, pid);
    }

    int status = LW_EXIT_FINE;
    if (!is_plain && lw_screen_open()) {
        show_pages(&watch);
        lw_screen_close();
    } else {
        status = print_pages(&watch);
    }
    lw_programs_free(&watch.programs);
    return status;
}

const struct lw_command lw_command_top = {
    "top", "Watch running programs: their phases, and their devices' cores",
    "Usage: lapwing top [OPTION]... [PID]...\n\n"
    "Shows your measured programs on this machine while they run, or only each PID and its\n"
    "descendants. They need no setting, and no `lapwing run`.\n\n"
    "  -d, --interval S  seconds between looks (1)\n"
    "  -n, --count N     stop after N looks\n"
    "  --plain           print tables until the programs end, as without a terminal\n\n"
    "Calls, total and mean are since the start, warm-up included. Rate and busy are since the\n"
    "last look. Keys: the arrows, Page Up, Page Down, Home and End scroll; q quits.\n",
    run};
