#include "base/grid.h"
#include "cli/command.h"
#include "cli/markers.h"
#include "launch/checkup.h"
#include "output/json.h"

#include <unistd.h>

static void print_json(const struct lw_diagnoses *diagnoses)
{
    struct lw_json json = {.out = stdout};
    lw_json_begin_object(&json, NULL);
    lw_json_number(&json, "version", 1);
    lw_json_begin_array(&json, "findings");
    LW_EACH(finding, diagnoses) {
        lw_json_begin_object(&json, NULL);
        lw_json_text(&json, "check", finding->check);
        lw_json_text(&json, "message", finding->text);
        lw_json_text(&json, "cure", finding->cure);
        lw_json_end_object(&json);
    }
    lw_json_end_array(&json);
    lw_json_end_object(&json);
}

static void print_text(const struct lw_diagnoses *diagnoses)
{
    struct lw_grid grid = {0};
    struct lw_buffer out = {0};
    LW_EACH(finding, diagnoses) {
        lw_grid_add(&grid, finding->cure ? LW_STYLE_YELLOW : LW_STYLE_DIM,
                    finding->cure ? "warn" : "ok");
        lw_grid_add(&grid, LW_STYLE_BOLD, finding->check);
        lw_grid_add(&grid, LW_STYLE_PLAIN, finding->text);
        lw_grid_end_row(&grid);
        if (!finding->cure)
            continue;
        lw_grid_add(&grid, LW_STYLE_PLAIN, "");
        lw_grid_add(&grid, LW_STYLE_DIM | LW_STYLE_RIGHT, "cure:");
        lw_grid_add(&grid, LW_STYLE_CYAN, finding->cure);
        lw_grid_end_row(&grid);
    }
    lw_grid_flush(&grid, "", lw_style_wants_colour(STDOUT_FILENO), &out);
    fputs(lw_buffer_text(&out), stdout);
    lw_buffer_free(&out);
    lw_grid_free(&grid);
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {
        {"format", required_argument, NULL, 'f'}, {"strict", no_argument, NULL, 's'}, {0}};
    static const char *const formats[] = {"text", "json"};
    bool wants_json = false, is_strict = false;
    for (int option; (option = lw_next_option(argc, argv, "f:", options)) != -1;) {
        if (option == 's')
            is_strict = true;
        else
            wants_json = LW_OPTION_CHOICE("--format", optarg, formats) == 1;
    }
    if (optind < argc)
        lw_usage_error("doctor takes no argument, and got \"%s\"", argv[optind]);
    struct lw_diagnoses diagnoses = {0};
    lw_checkup(&diagnoses);
    lw_markers_check(&diagnoses);
    (wants_json ? print_json : print_text)(&diagnoses);
    bool has_flaw = false;
    LW_EACH(finding, &diagnoses)
        has_flaw |= finding->cure != NULL;
    lw_array_free(&diagnoses);
    return has_flaw && is_strict ? LW_EXIT_FAILED : LW_EXIT_FINE;
}

const struct lw_command lw_command_doctor = {
    "doctor", "Check the machine for what spoils measurements",
    "Usage: lapwing doctor [OPTION]...\n\n"
    "Checks the clock, permissions, the frequency governor, load, noise and whether other tools'\n"
    "markers can be recorded, and gives the cure for each finding. It changes nothing.\n\n"
    "  --strict           exit with status 1 if there is a finding\n"
    "  -f, --format NAME  text (the default) or json\n",
    run};
