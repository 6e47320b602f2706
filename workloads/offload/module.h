/*
 * A GPU's program, handled through the driver, since the runtime hides loading in the first launch
 * and does it only once. What goes wrong ends the program with a message.
 */
#ifndef OFFLOAD_MODULE_H
#define OFFLOAD_MODULE_H

#include <cuda.h>
#include <stddef.h>

/* Start from all zeroes, with the runtime's context in use. */
struct module {
    void *image; /* machine code for this GPU, as ELF */
    size_t image_bytes;
    CUmodule loaded;
    CUfunction kernel;
};

/*
 * Compiles PTX that has an entry named "kernel". The driver's linker makes relocatable code, so it
 * is `ptxas -c -v` that shows the registers and instructions that a kernel will have.
 */
void module_build(struct module *module, const char *ptx);
/* Replaces what was loaded. The kernel may then use `shared_bytes` of dynamic shared memory. */
void module_load(struct module *module, size_t shared_bytes);
/* Enqueues on the default stream. */
void module_launch(const struct module *module, unsigned blocks, unsigned threads,
                   size_t shared_bytes, void **arguments);
void module_unload(struct module *module);
void module_free(struct module *module);

#endif
