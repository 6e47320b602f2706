#include "models.h"

void make_log(const char *loops, const char *body)
{
    shell_ok("awk 'function wobble() { s = (s * 75 + 74) %% 65537; return 0.99 + s / 3276850 } "
             "BEGIN { s = 1; %s { %s; printf \"[::] B | %%s | y=%%.12g\\n\", head, y } }' > in",
             loops, body);
}

json_t *model_of(const char *arguments)
{
    const json_t *result = parse_json(shell_ok("lapwing model --format json %s", arguments).out);
    assert_int_equal(json_array_size(json_object_get(result, "models")), 1);
    return json_array_get(json_object_get(result, "models"), 0);
}

json_t *item_of(const json_t *model, const char *list, size_t place)
{
    return json_array_get(json_object_get(model, list), place);
}

bool extrapolates(const json_t *model, size_t place)
{
    return json_is_true(json_object_get(item_of(model, "predictions", place), "extrapolated"));
}
