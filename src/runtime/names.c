#include "runtime/names.h"

#include "base/hash.h"
#include "record/chunk.h"
#include "record/node.h"
#include "runtime/process.h"
#include "runtime/warning.h"

enum {
    MOST_NAMES = 1 << 28 /* a node's key uses the bits above */
};

/* The hash is here too, so that a search or a move touches no name but the one it is after. */
struct slot {
    struct lw_name *name;
    uint32_t hash;
};

/* A table that is outgrown is kept, since a reader may be in it. */
struct table {
    const struct table *previous;
    uint32_t mask;
    struct slot slots[];
};

static struct table *table;
static uint32_t count;

static struct lw_name *find(struct lw_span text, uint32_t hash)
{
    const struct table *names = LW_ACQUIRE(table);
    for (uint32_t i = hash; names; i++) {
        const struct slot *slot = &names->slots[i & names->mask];
        struct lw_name *name = LW_ACQUIRE(slot->name);
        if (!name || (slot->hash == hash && lw_span_equal(lw_name_span(name), text)))
            return name;
    }
    return NULL;
}

const struct lw_name *lw_name_find(const char *text)
{
    const struct lw_span span = lw_span(text);
    return find(span, (uint32_t)lw_hash(span));
}

static void insert(struct table *names, struct slot slot)
{
    uint32_t i = slot.hash;
    while (names->slots[i & names->mask].name)
        i++;
    names->slots[i & names->mask].hash = slot.hash;
    LW_PUBLISH(names->slots[i & names->mask].name, slot.name);
}

static bool make_room(void)
{
    if (table && count < table->mask / 4 * 3)
        return true;
    const size_t slots = table ? ((size_t)table->mask + 1) * 4 : 256;
    struct table *larger = lw_allocate(1, sizeof *larger + slots * sizeof *larger->slots);
    if (!larger)
        return false;
    /* A fresh page that is read before it is written faults twice. */
    memset(larger->slots, 0, slots * sizeof *larger->slots);
    larger->previous = table;
    larger->mask = (uint32_t)(slots - 1);
    for (size_t i = 0; table && i <= table->mask; i++)
        if (table->slots[i].name)
            insert(larger, table->slots[i]);
    LW_PUBLISH(table, larger);
    return true;
}

static struct lw_name *add(struct lw_span text, uint32_t hash)
{
    struct lw_name *name = find(text, hash);
    if (name)
        return name;
    name = count < MOST_NAMES && make_room() ? lw_allocate(1, sizeof *name + text.size + 1) : NULL;
    if (!name) {
        lw_warn_of_memory();
        return NULL;
    }
    *name = (struct lw_name){.id = ++count, .size = (uint32_t)text.size};
    memcpy(name->text, text.data, text.size);
    insert(table, (struct slot){name, hash});
    return name;
}

struct lw_span lw_name_shorten(struct lw_span text, struct lw_buffer *room)
{
    if (text.size <= LW_LONGEST_NAME_BYTES)
        return text;
    LW_WARN("long-name", "\"%.40s...\" is longer than %d bytes, and is shortened", text.data,
            LW_LONGEST_NAME_BYTES);
    lw_buffer_add(room, (struct lw_span){text.data, LW_LONGEST_NAME_BYTES - 16});
    lw_buffer_printf(room, "~%08x", lw_crc32c(text));
    return lw_buffer_span(room);
}

struct lw_name *lw_name_add(const char *text, const char *what)
{
    struct lw_span span = lw_span(text);
    if (span.size == 0) {
        LW_WARN("no-name", "%s has no name, and is recorded as \"(unnamed)\"", what);
        span = lw_span("(unnamed)");
    }
    const uint32_t hash = (uint32_t)lw_hash(span);
    struct lw_name *name = find(span, hash);
    if (name || !lw_lock())
        return name;
    struct lw_buffer room = {0};
    const struct lw_span kept = lw_name_shorten(span, &room);
    name = add(kept, kept.data == span.data ? hash : (uint32_t)lw_hash(kept));
    lw_buffer_free(&room);
    lw_unlock();
    return name;
}
