/* Where a DPU program's variables live. */
#ifndef LW_DPU_ATTRIBUTES_H
#define LW_DPU_ATTRIBUTES_H

#define __aligned(bytes) __attribute__((aligned(bytes)))
#define __section(name) __attribute__((section(name)))
#define __noinline __attribute__((noinline))
#define __used __attribute__((used))
#define __weak __attribute__((weak))

#define __dma_aligned __aligned(8)
#define __keep __used
#define __atomic_bit /* here any byte can be a mutex */
/* The loader knows these by their visibility: a section could not hold constants too. */
#define __host __attribute__((aligned(8), used, visibility("protected")))

#define __mram_ptr
#define __mram __attribute__((aligned(8), used, section(".dpu.mram")))
#define __mram_noinit __attribute__((aligned(8), used, section(".bss.dpu.mram")))
#define __mram_keep __mram
#define __mram_noinit_keep __mram_noinit

#endif
