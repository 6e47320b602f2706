/* Things of the sample table, as every JSON output has them. */
#ifndef LW_OUTPUT_TABLE_JSON_H
#define LW_OUTPUT_TABLE_JSON_H

#include "output/json.h"
#include "table/table.h"

/* LW_NO_ID is null. */
void lw_json_table_text(struct lw_json *json, const char *key, const struct lw_table *table,
                        uint32_t text);
/* "benchmark" and "parameters". */
void lw_json_case(struct lw_json *json, const struct lw_table *table, uint32_t id);
/* "metric" and "unit". */
void lw_json_metric(struct lw_json *json, const struct lw_table *table, uint32_t metric);
/* Each writes the member that it is named for. */
void lw_json_parameters(struct lw_json *json, const struct lw_table *table, uint32_t set);
void lw_json_phase(struct lw_json *json, const struct lw_table *table, uint32_t phase);
void lw_json_flags(struct lw_json *json, uint32_t flags);
void lw_json_warnings(struct lw_json *json, const struct lw_table *table);

#endif
