/* PTX as nvcc writes it: the declarations of a module, and the statements of its kernels. */
#include "memory.h"
#include "program.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct symbol {
    const char *name;
    struct operand value;
};

struct parser {
    const char *at; /* past the token */
    const char *token_start;
    char token[256]; /* a word, one mark, or nothing at the end */
    struct symbol *symbols;
    size_t symbol_count;
    struct kernel *kernel;
};

struct variable {
    const char *name;
    size_t size_bytes, alignment_bytes, element_bytes;
};

static bool is_in_word(char letter)
{
    return letter && (isalnum((unsigned char)letter) || strchr("_$%.", letter));
}

static void advance(struct parser *parser)
{
    const char *start = parser->at + strspn(parser->at, " \t\r\n");
    while (strncmp(start, "//", 2) == 0) {
        start += strcspn(start, "\n");
        start += strspn(start, " \t\r\n");
    }
    size_t length = *start != '\0';
    while ((is_in_word(*start) || *start == '-') && is_in_word(start[length]))
        length++;
    if (length >= sizeof parser->token)
        model_fail("a name is too long: %.40s", start);
    *(char *)mempcpy(parser->token, start, length) = '\0';
    parser->token_start = start;
    parser->at = start + length;
}

static bool take(struct parser *parser, const char *token)
{
    const bool is_there = strcmp(parser->token, token) == 0;
    if (is_there)
        advance(parser);
    return is_there;
}

__attribute__((noreturn)) static void refuse(const struct parser *parser)
{
    model_fail("it cannot read the PTX at \"%.60s\"", parser->token_start);
}

static void need(struct parser *parser, const char *token)
{
    if (!take(parser, token))
        refuse(parser);
}

static void skip_past(struct parser *parser, const char *mark)
{
    parser->at = parser->token_start + strcspn(parser->token_start, mark);
    parser->at += *parser->at != '\0';
    advance(parser);
}

static char *take_name(struct parser *parser)
{
    char *name = strdup(parser->token);
    advance(parser);
    return name;
}

/* A float is written as its bits, after 0f. */
static uint64_t take_number(struct parser *parser)
{
    const bool is_float = strncasecmp(parser->token, "0f", 2) == 0;
    char *end;
    const uint64_t number = strtoull(parser->token + 2 * is_float, &end, is_float ? 16 : 0);
    if (end == parser->token || end[*end == 'U'])
        refuse(parser);
    advance(parser);
    return number;
}

static void define(struct parser *parser, const char *name, uint32_t place, uint64_t constant)
{
    *APPEND(parser->symbols, parser->symbol_count) = (struct symbol){name, {place, constant}};
}

static struct symbol *find(const struct parser *parser, const char *name)
{
    for (size_t i = parser->symbol_count; i > 0; i--)
        if (strcmp(parser->symbols[i - 1].name, name) == 0)
            return &parser->symbols[i - 1];
    return NULL;
}

static void define_special_registers(struct parser *parser)
{
    static const char *const names[FIRST_FREE_REGISTER] = {
        "",        "_",        "%tid.x",   "%tid.y",   "%tid.z",    "%ntid.x",   "%ntid.y",
        "%ntid.z", "%ctaid.x", "%ctaid.y", "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z",
        "%laneid", "%smid",    "%nsmid",   "%envreg1", "%envreg2",  "%clock64",  "%globaltimer"};
    for (uint32_t place = REGISTER_SINK; place < FIRST_FREE_REGISTER; place++)
        define(parser, names[place], place, 0);
}

/* What follows the word for its space. */
static struct variable take_variable(struct parser *parser)
{
    struct variable variable = {0};
    if (take(parser, ".align"))
        variable.alignment_bytes = take_number(parser);
    variable.element_bytes = type_named(parser->token + 1).bits / 8;
    if (variable.element_bytes == 0)
        refuse(parser);
    advance(parser);
    if (take(parser, ".ptr"))
        while (*parser->token == '.' || isdigit((unsigned char)*parser->token))
            advance(parser);
    variable.name = take_name(parser);
    variable.size_bytes = variable.element_bytes;
    if (take(parser, "[") && !take(parser, "]")) {
        variable.size_bytes *= take_number(parser);
        need(parser, "]");
    }
    if (variable.alignment_bytes == 0)
        variable.alignment_bytes = variable.element_bytes;
    return variable;
}

/* Puts a variable at the end of a space that has `*used_bytes`, and gives its address there. */
static size_t lay_out(struct parser *parser, size_t *used_bytes)
{
    const struct variable variable = take_variable(parser);
    const size_t address = (*used_bytes + variable.alignment_bytes - 1) & -variable.alignment_bytes;
    define(parser, variable.name, REGISTER_ZERO, address);
    *used_bytes = address + variable.size_bytes;
    return address;
}

static void take_global(struct parser *parser)
{
    const struct variable variable = take_variable(parser);
    const uint64_t address = memory_allocate(variable.size_bytes);
    char *bytes = memory_find(address, variable.size_bytes, &(enum memory_kind){0});
    memset(bytes, 0, variable.size_bytes);
    define(parser, variable.name, REGISTER_ZERO, address);
    if (take(parser, "=")) {
        take(parser, "{");
        do {
            const uint64_t value = take_number(parser);
            bytes = mempcpy(bytes, &value, variable.element_bytes);
        } while (take(parser, ","));
        take(parser, "}");
    }
    need(parser, ";");
}

/* `%r<3>` declares %r0 to %r2. */
static void take_registers(struct parser *parser)
{
    advance(parser);
    char *stem = take_name(parser);
    if (take(parser, "<")) {
        const uint64_t count = take_number(parser);
        for (unsigned i = 0; i < count; i++) {
            char *name = model_resize(NULL, strlen(stem) + 11, 1);
            sprintf(name, "%s%u", stem, i);
            define(parser, name, parser->kernel->registers++, 0);
        }
        need(parser, ">");
        free(stem);
    } else {
        define(parser, stem, parser->kernel->registers++, 0);
    }
    need(parser, ";");
}

static struct operand take_operand(struct parser *parser)
{
    if (isdigit((unsigned char)*parser->token) || *parser->token == '-')
        return (struct operand){REGISTER_ZERO, take_number(parser)};
    const struct symbol *symbol = find(parser, parser->token);
    if (!symbol)
        refuse(parser);
    struct operand operand = symbol->value;
    advance(parser);
    if (take(parser, "+"))
        operand.constant += take_number(parser);
    return operand;
}

/* Some moves are operations of their own here: those of a vector, and those that read a clock. */
static void take_operands(struct parser *parser, struct instruction *instruction)
{
    const bool is_move = instruction->operation == OP_mov;
    for (int count = 0; !take(parser, ";"); count++) {
        if (count == MOST_OPERANDS || (is_move && count == 3))
            refuse(parser);
        if (take(parser, "{") && is_move)
            instruction->operation = count == 0 ? OP_unpack : OP_pack;
        take(parser, "[");
        instruction->operands[count] = take_operand(parser);
        while (take(parser, "]") || take(parser, "}") || take(parser, ","))
            continue;
        if (instruction->operation == OP_shfl && count == 0) {
            instruction->operands[++count] =
                take(parser, "|") ? take_operand(parser) : (struct operand){REGISTER_SINK, 0};
            take(parser, ",");
        }
    }
    const uint32_t source = instruction->operands[1].place;
    if (is_move && (source == REGISTER_CLOCK64 || source == REGISTER_GLOBALTIMER))
        instruction->operation = OP_clock;
}

/* A branch may come before its label, so it is given its target when the kernel has been read. */
static void take_instruction(struct parser *parser)
{
    struct instruction *instruction = APPEND(parser->kernel->code, parser->kernel->length);
    instruction->skip_if = true;
    if (take(parser, "@")) {
        instruction->skip_if = take(parser, "!");
        instruction->guard = take_operand(parser).place;
    }
    instruction->text = strndup(parser->token_start, strcspn(parser->token_start, ";"));
    instruction_decode(instruction, parser->token);
    advance(parser);
    if (instruction->operation == OP_bra) {
        instruction->text = take_name(parser);
        need(parser, ";");
    } else {
        take_operands(parser, instruction);
    }
}

static void take_block(struct parser *parser)
{
    struct kernel *kernel = parser->kernel;
    while (!take(parser, "}")) {
        if (take(parser, "{")) {
            take_block(parser);
        } else if (take(parser, ".reg")) {
            take_registers(parser);
        } else if (take(parser, ".shared")) {
            lay_out(parser, &kernel->shared_bytes);
            need(parser, ";");
        } else if (take(parser, ".local")) {
            lay_out(parser, &kernel->local_bytes);
            need(parser, ";");
        } else if (take(parser, ".pragma")) {
            skip_past(parser, ";");
        } else if (take(parser, ".loc")) {
            skip_past(parser, "\n");
        } else if (*parser->at == ':') {
            define(parser, take_name(parser), REGISTER_ZERO, kernel->length);
            need(parser, ":");
        } else {
            take_instruction(parser);
        }
    }
}

static void take_parameters(struct parser *parser)
{
    struct kernel *kernel = parser->kernel;
    need(parser, "(");
    for (size_t i = 0; i < MOST_PARAMETERS && take(parser, ".param"); take(parser, ",")) {
        const size_t offset_bytes = lay_out(parser, &kernel->parameter_bytes);
        kernel->parameters[i].offset_bytes = offset_bytes;
        kernel->parameters[i].size_bytes = kernel->parameter_bytes - offset_bytes;
        kernel->parameter_count = ++i;
    }
    need(parser, ")");
}

static void take_kernel(struct parser *parser, struct kernel *kernel)
{
    const size_t module_symbols = parser->symbol_count;
    *kernel = (struct kernel){.name = take_name(parser),
                              .registers = FIRST_FREE_REGISTER,
                              .most_threads = MOST_BLOCK_THREADS};
    parser->kernel = kernel;
    take_parameters(parser);
    while (!take(parser, "{")) {
        if (take(parser, ".maxntid"))
            kernel->most_threads = take_number(parser);
        else if (!take(parser, ".minnctapersm") && !take(parser, ","))
            take_number(parser);
    }
    take_block(parser);
    for (struct instruction *at = kernel->code; at < kernel->code + kernel->length; at++) {
        if (at->operation != OP_bra)
            continue;
        const struct symbol *label = find(parser, at->text);
        if (!label)
            model_fail("%s has no label %s", kernel->name, at->text);
        at->operands[0] = label->value;
    }
    parser->symbol_count = module_symbols;
}

struct program program_parse(const char *ptx)
{
    struct program program = {0};
    struct parser parser = {.at = ptx};
    define_special_registers(&parser);
    for (advance(&parser); *parser.token;) {
        if (take(&parser, ".entry")) {
            take_kernel(&parser, APPEND(program.kernels, program.kernel_count));
        } else if (take(&parser, ".global")) {
            take_global(&parser);
        } else if (take(&parser, ".extern")) {
            need(&parser, ".shared");
            define(&parser, take_variable(&parser).name, REGISTER_ZERO, DYNAMIC_SHARED_ADDRESS);
            need(&parser, ";");
        } else if (take(&parser, ".version") || take(&parser, ".target") ||
                   take(&parser, ".address_size") || take(&parser, ".file")) {
            skip_past(&parser, "\n");
        } else if (!take(&parser, ".visible") && !take(&parser, ".weak")) {
            refuse(&parser);
        }
    }
    free(parser.symbols);
    return program;
}

const struct kernel *program_kernel(struct program program, const char *name)
{
    for (size_t i = 0; i < program.kernel_count; i++)
        if (strcmp(program.kernels[i].name, name) == 0)
            return &program.kernels[i];
    return NULL;
}
