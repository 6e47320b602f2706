#include "shapes.h"

#include "record/chunk.h"
#include "record/entry.h"

/* What a record has so many of, on each of two sides. */
struct extent {
    unsigned launches, cases, repetitions, phases, threads;
    bool is_nested;
};

static void put_definitions(struct lw_buffer *out, struct extent extent)
{
    lw_put_process(out, &(struct lw_process_entry){1, LW_NO_PLACE, lw_span("node")});
    lw_put_clock(out, 1000000000, (struct lw_clock_pair){0, 0});
    lw_put_metric(out, 0, &(struct lw_metric_entry){.name = lw_span("time"), .unit = lw_span("s")});
    for (unsigned phase = 1; phase <= extent.phases; phase++) {
        char name[16];
        snprintf(name, sizeof name, "p%u", phase);
        lw_put_phase(out, phase, extent.is_nested ? phase - 1 : 0, lw_span(name));
    }
    for (unsigned thread = 0; thread < extent.threads; thread++)
        lw_put_location(out, thread,
                        &(struct lw_location_entry){thread, LW_NO_PLACE, LW_NO_PLACE, lw_span("")});
}

static void put_repetition(struct lw_buffer *out, struct extent extent, uint64_t context)
{
    static uint32_t noise = 1;
    lw_put_repetition_begin(out, context, lw_span("B"), 0);
    for (unsigned i = 0; i < extent.phases * extent.threads; i++) {
        noise = noise * 1664525 + 1013904223;
        const struct lw_tally tally = {.context = context,
                                       .phase = 1 + i % extent.phases,
                                       .location = i / extent.phases,
                                       .calls = 1,
                                       .total = 100000 + (noise >> 22)};
        lw_put_tally(out, &tally, NULL, 0);
    }
    lw_put_numbers(out, LW_ENTRY_REPETITION_END, &context, 1);
}

static void put_parameter(struct lw_buffer *out, uint64_t context, const char *name, unsigned value)
{
    lw_put_parameter(out, context, lw_span(name),
                     (struct lw_value){.type = LW_VALUE_INTEGER, .integer = value});
}

static void write_records(FILE *out, struct extent extent)
{
    for (unsigned launch = 0; launch < 2 * extent.launches; launch++) {
        struct lw_buffer entries = {0}, chunk = {0};
        uint64_t context = LW_FIRST_CONTEXT;
        put_definitions(&entries, extent);
        put_parameter(&entries, context += 2, "side", launch % 2);
        for (unsigned n = 1; n <= extent.cases; n++) {
            put_parameter(&entries, context += 2, "n", n);
            for (unsigned i = 0; i < extent.repetitions; i++)
                put_repetition(&entries, extent, (context += 2) + 1);
        }
        lw_put_numbers(&entries, LW_ENTRY_EXIT, NULL, 0);
        lw_chunk_add(&chunk, &(struct lw_chunk){.kind = LW_CHUNK_JOURNAL,
                                                .launch = launch + 1,
                                                .stream = launch + 1,
                                                .payload = lw_buffer_span(&entries)});
        fwrite(chunk.data, 1, chunk.size, out);
        lw_buffer_free(&entries);
        lw_buffer_free(&chunk);
    }
}

static void repetitions(FILE *out, unsigned size)
{
    write_records(out, (struct extent){1, 1, size, 4, 1, false});
}

static void cases(FILE *out, unsigned size)
{
    write_records(out, (struct extent){1, size, 1, 2, 1, false});
}

static void phases(FILE *out, unsigned size)
{
    write_records(out, (struct extent){1, 1, 1, size, 1, false});
}

static void launches(FILE *out, unsigned size)
{
    write_records(out, (struct extent){size, 1, 2, 2, 1, false});
}

static void threads(FILE *out, unsigned size)
{
    write_records(out, (struct extent){1, 1, 2, 4, size, false});
}

static void depth(FILE *out, unsigned size)
{
    write_records(out, (struct extent){1, 1, 5, size, 1, true});
}

static void log_lines(FILE *out, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        fprintf(out, "[::] B | side=%u n=%u | time_s=%u.5\n", i % 2, i / 2 % 10, i % 997);
}

static void log_cases(FILE *out, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        fprintf(out, "[::] B | side=%u n=%u | time_s=%u.5\n", i % 2, i / 2, i % 997);
}

static void log_benchmarks(FILE *out, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        fprintf(out, "[::] B%u | side=%u n=1 | time_s=%u.5\n", i / 2, i % 2, i % 997);
}

static void log_metrics(FILE *out, unsigned size)
{
    for (unsigned line = 0; line < 40; line++) {
        fprintf(out, "[::] B | side=%u n=%u |", line % 2, line / 2);
        for (unsigned i = 0; i < size; i++)
            fprintf(out, " time_%u=%u.5", i, line);
        fputc('\n', out);
    }
}

static void trace_runs(FILE *out, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        fprintf(out, "[>>] B | n=1\n[::] f @ a.c:%u | n=1 | latency_us=%u\n[<<] B | n=1\n", i % 9,
                i);
}

static void wide_rows(FILE *out, unsigned size)
{
    fputs("parameter_n,time_s\n", out);
    for (unsigned i = 0; i < size; i++)
        fprintf(out, "%u,%u.5\n", i % 100, i);
}

static void wide_columns(FILE *out, unsigned size)
{
    for (unsigned row = 0; row < 100; row++)
        for (unsigned i = 0; i < size; i++)
            fprintf(out, "%s%u%c", row == 0 ? "time_" : "1.", i, i + 1 < size ? ',' : '\n');
}

static void long_rows(FILE *out, unsigned size)
{
    fputs("metric,value,n\n", out);
    for (unsigned i = 0; i < size; i++)
        fprintf(out, "time,%u.5,%u\n", i, i % 100);
}

static void extrap_regions(FILE *out, unsigned size)
{
    fputs("PARAMETER n\nPOINTS 1 2\n", out);
    for (unsigned i = 0; i < size; i++)
        fprintf(out, "REGION r%u\nDATA 1 2\nDATA 3 4\n", i);
}

static void extrap_lines(FILE *out, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        fprintf(out, "{\"params\": {\"n\": %u}, \"value\": %u}\n", i % 100, i);
}

static void extrap_ids(FILE *out, unsigned size)
{
    fputs("{\"parameters\": [{\"id\": 1, \"name\": \"n\"}], \"metrics\": [{\"id\": 1, \"name\": "
          "\"t\"}], \"coordinates\": [{\"id\": 1, \"parameter_value_pairs\": [{\"parameter_id\": "
          "1, \"parameter_value\": 2}]}], \"callpaths\": [",
          out);
    for (unsigned i = 0; i < size; i++)
        fprintf(out, "%s{\"id\": %u, \"name\": \"r%u\"}", i ? "," : "", 7 * i, i);
    fputs("], \"measurements\": [", out);
    for (unsigned i = 0; i < size; i++)
        fprintf(out,
                "%s{\"coordinate_id\": 1, \"callpath_id\": %u, \"metric_id\": 1, \"value\": 1}",
                i ? "," : "", 7 * i);
    fputs("]}\n", out);
}

static void google_entries(FILE *out, unsigned size)
{
    fputs("{\"benchmarks\": [", out);
    for (unsigned i = 0; i < size; i++)
        fprintf(out, "%s{\"name\": \"B/%u\", \"real_time\": 1.5}\n", i ? "," : "", i);
    fputs("]}\n", out);
}

static void hyperfine_results(FILE *out, unsigned size)
{
    fputs("{\"results\": [", out);
    for (unsigned i = 0; i < size; i++)
        fprintf(out,
                "%s{\"command\": \"tool%u -n %u\", \"times\": [1, 2], \"parameters\": "
                "{\"n\": \"%u\"}}\n",
                i ? "," : "", i / 4, i % 4, i % 4);
    fputs("]}\n", out);
}

static void prim_runs(FILE *out, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        fprintf(out, "Allocated %u DPU(s)\nDPU Kernel Time (ms): %u.5\n[OK]\n", 1 + i % 64, i);
}

const struct shape shapes[] = {
    {"records, repetitions", repetitions, 2000, false},
    {"records, cases", cases, 1000, false},
    {"records, phases", phases, 2000, false},
    {"records, launches", launches, 1000, false},
    /* Fewer threads take so little memory that its ratio is mostly noise. */
    {"records, threads", threads, 2000, false},
    {"records, depth", depth, 100, false},
    {"log, lines", log_lines, 20000, false},
    {"log, cases", log_cases, 4000, false},
    {"log, benchmarks", log_benchmarks, 4000, false},
    {"log, metrics", log_metrics, 400, false},
    {"trace, runs", trace_runs, 10000, true},
    {"wide CSV, rows", wide_rows, 100000, true},
    {"wide CSV, columns", wide_columns, 400, true},
    {"long CSV, rows", long_rows, 20000, true},
    {"Extra-P text, regions", extrap_regions, 5000, true},
    {"Extra-P JSON, lines", extrap_lines, 10000, true},
    {"Extra-P JSON, ids", extrap_ids, 2000, true},
    {"Google Benchmark, entries", google_entries, 4000, true},
    {"hyperfine, commands", hyperfine_results, 400, true},
    {"PrIM, runs", prim_runs, 5000, true},
    {NULL, NULL, 0, false},
};
