/* Whole pages, since each DPU's own are mapped over them. This is first, to claim .bss.dpu.mram. */
SECTIONS {
    . = ALIGN(65536);
    .dpu.mram : { KEEP(*(.dpu.mram)) }
    .dpu.mram.noinit : { KEEP(*(.bss.dpu.mram)) . = ALIGN(8); }
    .dpu.slack (NOLOAD) : { . += 65536; }
} INSERT AFTER .bss;

/* Gathers what each DPU has its own copy of. The runtime's other data stays outside. */
SECTIONS {
    /DISCARD/ : { *(.init_array .init_array.*) } /* a DPU's runtime calls no constructors */
    .dpu.label : { KEEP(*(.dpu.version)) KEEP(*(.dpu.label)) }
    .dpu.wram : ALIGN(64) {
        QUAD(0) /* or the linker warns if a file of zeroes alone comes first */
        KEEP(EXCLUDE_FILE(*liblapwing-dpu-device.a:*)
             *(.rodata .rodata.* .data .data.* .bss .bss.* COMMON))
        *(.dpu.own) /* the runtime's state that must last from one launch to the next */
        . = ALIGN(8);
    }
} INSERT BEFORE .data;
