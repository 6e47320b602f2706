/* One SQL statement over the tables of output/exports/sqlite.h. It can only read. */
#ifndef LW_OUTPUT_EXPORTS_QUERY_H
#define LW_OUTPUT_EXPORTS_QUERY_H

#include "output/exports/export.h"
#include "output/exports/result.h"

struct lw_query {
    const char *sql;
    const struct lw_result_format *format;
    double timeout_s; /* of processor time; 0 goes by the number of samples */
};

/* The caller checks `out` for errors. */
bool lw_query_run(const struct lw_query *query, const struct lw_export *export, FILE *out,
                  struct lw_error *error);

#endif
