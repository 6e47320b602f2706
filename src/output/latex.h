/* Text for LaTeX. */
#ifndef LW_OUTPUT_LATEX_H
#define LW_OUTPUT_LATEX_H

#include "base/buffer.h"

/* Adds what typesets as `text` in text mode, with no package. */
void lw_latex_add_text(struct lw_buffer *out, const char *text);

#endif
