/* NVTX ranges as phases. A domain's handle and a registered string's are labels. */
#include "interface.h"
#include "label.h"
#include "ranges.h"

#include <lapwing/layer.h>
#include <lapwing/markers.h>
#include <wchar.h>

#define UNNAMED "(unnamed)"
/* Such a range has its message among its payloads, laid out by a schema of the program's. */
#define IN_PAYLOAD ((struct message){LW_NVTX_NARROW, "(payload)"})

struct message {
    int32_t type;
    const void *value;
};

/* NVTX's wide text is UTF-32 on Linux, whatever the locale. */
static const char *add_wide(struct lw_draft *draft, const wchar_t *text)
{
    static const uint8_t first_bits[] = {0, 0xc0, 0xe0, 0xf0};
    for (; text && *text && draft->size + 4 < sizeof draft->text; text++) {
        uint32_t point = (uint32_t)*text;
        if (point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff))
            point = 0xfffd;
        int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
        draft->text[draft->size++] = (char)(first_bits[more] | point >> 6 * more);
        while (more-- > 0)
            draft->text[draft->size++] = (char)(0x80 | (point >> 6 * more & 0x3f));
    }
    return lw_draft_add(draft, NULL);
}

/* "DOMAIN:MESSAGE", or the message alone in the default domain. */
static const char *spell(struct lw_draft *draft, const struct lw_label *domain,
                         struct message message)
{
    const char *narrow = message.type == LW_NVTX_NARROW ? message.value : NULL;
    if (!domain && narrow && *narrow)
        return narrow;
    draft->size = 0;
    if (domain) {
        lw_draft_add(draft, domain->text);
        lw_draft_add(draft, ":");
    }
    const size_t prefix_size = draft->size;
    lw_draft_add(draft, narrow);
    if (message.type == LW_NVTX_WIDE)
        add_wide(draft, message.value);
    return lw_draft_add(draft, draft->size == prefix_size ? UNNAMED : NULL);
}

static struct message message_of(const struct lw_nvtx_attributes *attributes)
{
    return attributes && attributes->size >= sizeof *attributes
               ? (struct message){attributes->message_type, attributes->message}
               : (struct message){0};
}

static struct lw_label *registered(struct message message)
{
    return message.type == LW_NVTX_REGISTERED ? (struct lw_label *)message.value : NULL;
}

/* Each domain has a stack of its own in each thread. */
static const void *track_of(const struct lw_label *domain)
{
    static const char default_domain;
    return domain ? (const void *)domain : &default_domain;
}

static int push(const struct lw_label *domain, struct message message)
{
    struct lw_draft draft;
    struct lw_label *label = registered(message);
    const int level = (int)lw_marker_depth(track_of(domain));
    lw_marker_push(track_of(domain), label ? &label->site : NULL,
                   label ? label->text : spell(&draft, domain, message), 0);
    return level;
}

static uint64_t start(const struct lw_label *domain, struct message message)
{
    struct lw_draft draft;
    struct lw_label *label = registered(message);
    return lw_range_start(label ? &label->site : NULL,
                          label ? label->text : spell(&draft, domain, message));
}

static struct lw_label *keep(const struct lw_label *domain, struct message message)
{
    struct lw_draft draft;
    return lw_label(spell(&draft, domain, message));
}

static int domain_pop(const struct lw_label *domain)
{
    if (lw_marker_pop(track_of(domain)))
        return (int)lw_marker_depth(track_of(domain));
    lw_layer_warn("stray-marker",
                  "an nvtxRangePop is ignored: its thread has no open range in that domain");
    return -1;
}

/* clang-format off */
static int push_a(const char *text) { return push(NULL, (struct message){LW_NVTX_NARROW, text}); }
static int push_w(const wchar_t *text) { return push(NULL, (struct message){LW_NVTX_WIDE, text}); }
static int push_ex(const struct lw_nvtx_attributes *event) { return push(NULL, message_of(event)); }
static int pop(void) { return domain_pop(NULL); }
/* clang-format on */

static int domain_push(const struct lw_label *domain, const struct lw_nvtx_attributes *event)
{
    return push(domain, message_of(event));
}

static uint64_t start_a(const char *text)
{
    return start(NULL, (struct message){LW_NVTX_NARROW, text});
}

static uint64_t start_w(const wchar_t *text)
{
    return start(NULL, (struct message){LW_NVTX_WIDE, text});
}

static uint64_t start_ex(const struct lw_nvtx_attributes *event)
{
    return start(NULL, message_of(event));
}

static uint64_t domain_start(const struct lw_label *domain, const struct lw_nvtx_attributes *event)
{
    return start(domain, message_of(event));
}

static void domain_end(const struct lw_label *domain, uint64_t id)
{
    (void)domain;
    lw_range_end(id);
}

static struct lw_label *register_a(const struct lw_label *domain, const char *text)
{
    return keep(domain, (struct message){LW_NVTX_NARROW, text});
}

static struct lw_label *register_w(const struct lw_label *domain, const wchar_t *text)
{
    return keep(domain, (struct message){LW_NVTX_WIDE, text});
}

static struct lw_label *create_a(const char *text)
{
    return register_a(NULL, text);
}

static struct lw_label *create_w(const wchar_t *text)
{
    return register_w(NULL, text);
}

static const struct {
    int module;
    unsigned place;
    lw_nvtx_function function;
} handlers[] = {{LW_NVTX_CORE, LW_NVTX_START_EX, (lw_nvtx_function)start_ex},
                {LW_NVTX_CORE, LW_NVTX_START_A, (lw_nvtx_function)start_a},
                {LW_NVTX_CORE, LW_NVTX_START_W, (lw_nvtx_function)start_w},
                {LW_NVTX_CORE, LW_NVTX_END, (lw_nvtx_function)lw_range_end},
                {LW_NVTX_CORE, LW_NVTX_PUSH_EX, (lw_nvtx_function)push_ex},
                {LW_NVTX_CORE, LW_NVTX_PUSH_A, (lw_nvtx_function)push_a},
                {LW_NVTX_CORE, LW_NVTX_PUSH_W, (lw_nvtx_function)push_w},
                {LW_NVTX_CORE, LW_NVTX_POP, (lw_nvtx_function)pop},
                {LW_NVTX_CORE2, LW_NVTX_DOMAIN_START, (lw_nvtx_function)domain_start},
                {LW_NVTX_CORE2, LW_NVTX_DOMAIN_END, (lw_nvtx_function)domain_end},
                {LW_NVTX_CORE2, LW_NVTX_DOMAIN_PUSH, (lw_nvtx_function)domain_push},
                {LW_NVTX_CORE2, LW_NVTX_DOMAIN_POP, (lw_nvtx_function)domain_pop},
                {LW_NVTX_CORE2, LW_NVTX_REGISTER_A, (lw_nvtx_function)register_a},
                {LW_NVTX_CORE2, LW_NVTX_REGISTER_W, (lw_nvtx_function)register_w},
                {LW_NVTX_CORE2, LW_NVTX_DOMAIN_CREATE_A, (lw_nvtx_function)create_a},
                {LW_NVTX_CORE2, LW_NVTX_DOMAIN_CREATE_W, (lw_nvtx_function)create_w}};

/* Each object of the program that uses NVTX has a table of its own, and calls this for it. */
LW_ENTRY_POINT int InitializeInjectionNvtx2(const void *(*get_table)(uint32_t id));

int InitializeInjectionNvtx2(const void *(*get_table)(uint32_t id))
{
    const struct lw_nvtx_callbacks *callbacks = get_table(LW_NVTX_CALLBACKS_TABLE);
    if (!callbacks || callbacks->size < sizeof *callbacks)
        return 0;
    for (size_t i = 0; i < sizeof handlers / sizeof *handlers; i++) {
        lw_nvtx_function **table = NULL;
        unsigned count = 0;
        if (callbacks->get_module(handlers[i].module, &table, &count) && table &&
            handlers[i].place < count && table[handlers[i].place])
            *table[handlers[i].place] = handlers[i].function;
    }
    return 1;
}

static int payload_push(const struct lw_label *domain, const void *payloads, size_t count)
{
    (void)payloads, (void)count;
    return push(domain, IN_PAYLOAD);
}

static int payload_pop(const struct lw_label *domain, const void *payloads, size_t count)
{
    (void)payloads, (void)count;
    return domain_pop(domain);
}

static uint64_t payload_start(const struct lw_label *domain, const void *payloads, size_t count)
{
    (void)payloads, (void)count;
    return start(domain, IN_PAYLOAD);
}

static void payload_end(const struct lw_label *domain, uint64_t id, const void *payloads,
                        size_t count)
{
    (void)payloads, (void)count;
    domain_end(domain, id);
}

/* These pair with the plain calls too. NVTX turns off whatever is left unset. */
LW_ENTRY_POINT int InitializeInjectionNvtxExtension(const struct lw_nvtx_extension *extension);

int InitializeInjectionNvtxExtension(const struct lw_nvtx_extension *extension)
{
    if (extension->module != LW_NVTX_PAYLOAD_MODULE ||
        extension->layout != LW_NVTX_PAYLOAD_LAYOUT || extension->segment_count == 0 ||
        extension->segments->count <= LW_NVTX_PAYLOAD_END)
        return 1;
    intptr_t *slots = extension->segments->slots;
    slots[LW_NVTX_PAYLOAD_PUSH] = (intptr_t)payload_push;
    slots[LW_NVTX_PAYLOAD_POP] = (intptr_t)payload_pop;
    slots[LW_NVTX_PAYLOAD_START] = (intptr_t)payload_start;
    slots[LW_NVTX_PAYLOAD_END] = (intptr_t)payload_end;
    return 1;
}
