/* What the command offers, and that its --help, from which that comes, agrees with its tables. */
#include "support/test.h"

/* The offers for the last of `words`, each followed by a space. */
static char *offers(const char *words)
{
    return (char *)shell_ok("set -- lapwing %s; lapwing __complete words $(($# - 1)) \"$@\" | "
                            "sed 1d | cut -f1 | tr '\\n' ' '",
                            words)
        .out;
}

static char *next_word(char **words)
{
    char *word = strsep(words, " ");
    return word && *word ? word : NULL;
}

/* A refusal's "A, B or C" in the form of offers(), sorted. */
static const char *sorted(const char *list)
{
    write_file("list", list);
    return shell_ok("sed 's/ or / /' list | tr -s ', ' '\\n' | sort | tr '\\n' ' '").out;
}

TEST(every_option_of_a_command_is_in_its_help)
{
    char *commands = offers("''");
    assert_contains(commands, "report ");
    for (const char *command; (command = next_word(&commands));) {
        if (strstr("help bench", command)) /* bench has the table of run */
            continue;
        /* An empty abbreviation fits every option in the table. */
        char *table = strstr(shell("lapwing %s --=", command).err, "; write ");
        assert_non_null(table);
        table = text_of("%.*s", (int)strcspn(table + 8, "\n"), table + 8);
        const char *offered = offers(text_of("%s -", command));
        if (strcmp(command, "sweep") == 0) /* which knows the MPI options only to refuse them */
            offered = text_of("%s--mpi --mpi-verbose --pcontrol --links", offered);
        assert_string_equal(sorted(offered), sorted(table));
    }
    assert_string_equal(offers("bench none -"), offers("run -"));
}

TEST(the_formats_on_offer_are_those_that_a_command_takes)
{
    const char *const commands[] = {"report", "compare", "model", "export",
                                    "query",  "list",    "doctor"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        const char *taken = shell_ok("lapwing %s a b --format '?' 2>&1 | "
                                     "sed -n 's/.* takes \\(.*\\), not .*/\\1/p'",
                                     commands[i])
                                .out;
        assert_contains(taken, " or ");
        assert_string_equal(sorted(offers(text_of("%s --format ''", commands[i]))), sorted(taken));
    }
}

TEST(choices_are_found_however_the_help_words_them)
{
    assert_string_equal(offers("run --reps ''"), "auto ");
    assert_string_equal(offers("run --mpi="), "openmpi mpich ");
    assert_string_equal(offers("run --pcontrol ''"), "numbered standard named ");
    assert_string_equal(offers("run --markers nvtx,"), "nvtx kokkos openmp all none ");
    assert_string_equal(offers("bench lbm --device ''"), "cpu cuda riscv ");
    assert_contains(offers("export -qf ''"), "extrap extrap-json ");
    assert_string_equal(offers("bench lbm --threads ''"), "");
    assert_string_equal(offers("sweep --timeout ''"), "");
}

TEST(names_come_from_the_inputs_on_the_line)
{
    write_file("in", "size,kind,time\n1,old,5\n2,new,6\n");
    assert_string_equal(offers("compare in --parameters size,kind --across ''"), "size kind ");
    assert_string_equal(offers("compare --parameters=kind --across kind in --base ''"), "old new ");
    assert_string_equal(offers("model absent in --parameters size,kind --predict kind=old,size="),
                        "1 2 ");
}

TEST(completion_reads_no_pipe)
{
    write_file("in", "benchmark,metric,value\nB,time,1\n");
    assert_string_equal(shell_ok("mkfifo pipe; timeout 60 lapwing __complete words 5 "
                                 "lapwing report pipe - --metric '' <in")
                            .out,
                        "words \n");
}

TEST(the_measured_command_starts_at_the_first_operand)
{
    const char *const lines[][2] = {
        {"2 lapwing run ''", "command 2\n"},
        {"4 lapwing run --mpi app ''", "command 3\n"},
        {"6 lapwing run -qo dir -- ls --col", "command 5\n"},
        {"3 lapwing dpu make -o", "command 2\n"},
        {"bash 'lapwing run >log a\\ b \"c' '' c", "command a\\ b \"c\n"},
        {"bash 'lapwing run 2>log a' '' a", "command a\n"},
        {"bash 'lapwing run a 2>lo' '' lo", "files \n"}};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        assert_string_equal(
            shell_ok("lapwing __complete %s%s", lines[i][0][0] == 'b' ? "" : "words ", lines[i][0])
                .out,
            lines[i][1]);
}

TEST(bash_gets_offers_quoted_for_where_they_go)
{
    write_file("in", "benchmark,metric,value\nB,a:b $c!,1\nB,a:d'e,1\n");
    const char *const ends[][3] = {{"a", "a", "a:b\\ \\$c\\!\na:d\\'e\n"},
                                   {"a:", "", "b\\ \\$c\\!\nd\\'e\n"},
                                   {"'a", "a", "a:b $c!\n"},
                                   {"\"a", "a", "a:d'e\n"}};
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++) {
        write_file("line", text_of("lapwing report in --metric %s", ends[i][0]));
        assert_string_equal(
            shell_ok("lapwing __complete bash \"$(cat line)\" '' '%s'", ends[i][1]).out,
            text_of("words \n%s", ends[i][2]));
    }
}
