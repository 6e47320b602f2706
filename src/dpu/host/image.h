/* Reads the ELF file of a DPU program, and trusts nothing in it. */
#ifndef LW_DPU_IMAGE_H
#define LW_DPU_IMAGE_H

#include "../core.h"

/* Addresses count from the place where the file is loaded. */
struct range {
    uint64_t address, size_bytes;
};

struct variable {
    const char *name;
    uint32_t offset, size_bytes; /* in its memory */
    bool is_in_mram, is_for_host;
};

struct image {
    struct label label;
    struct range wram, mram;
    const uint8_t *mram_values; /* of the variables that have some, which come first */
    size_t mram_value_bytes;
    struct variable *variables; /* the caller frees these, also after a failure */
    size_t variable_count;
    const char *outsider; /* a variable that is in neither memory, or NULL */
};

/* Gives what is wrong with the file, or NULL. The image points into it. */
const char *lw_image_read(struct image *image, const uint8_t *data, size_t file_bytes);

#endif
