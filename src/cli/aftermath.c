#include "cli/aftermath.h"

#include "cli/command.h"
#include "record/entry.h"
#include "record/job.h"
#include "record/launch.h"
#include "record/provenance.h"

#include <unistd.h>

void lw_aftermath_check_dpus(const struct lw_recap *recap)
{
    if (recap->ended > 0 && !recap->has_dpu_calls)
        lw_say("warning: the command made no DPU call that --dpu could see; if it is linked "
               "statically, link it with the SDK's shared library");
}

void lw_aftermath_label_outer(const struct lw_recap *recap, const char *outer)
{
    struct lw_record_file file = {0};
    if (!outer || !(recap->is_emulated || recap->has_dpu_calls) ||
        !lw_record_file_join(&file, outer))
        return;
    const struct lw_host host = lw_host();
    struct lw_buffer entries = {0};
    lw_put_process(&entries, &(struct lw_process_entry){(uint32_t)getpid(), lw_mpi_rank(),
                                                        lw_span(host.name)});
    if (recap->is_emulated)
        lw_put_fact(&entries, LW_EMULATED_FACT, lw_span("yes"));
    if (recap->has_dpu_calls)
        lw_put_fact(&entries, LW_DPU_FACT, lw_span("that of an inner launch"));
    lw_put_numbers(&entries, LW_ENTRY_EXIT, NULL, 0);
    lw_record_file_append(&file, LW_CHUNK_JOURNAL, lw_random_id(), 0, lw_buffer_span(&entries));
    lw_buffer_free(&entries);
    lw_record_file_free(&file);
}
