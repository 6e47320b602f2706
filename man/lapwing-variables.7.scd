# NAME

lapwing-variables - the environment variables that steer a measured program

# DESCRIPTION

A program that uses *lapwing*(3) reads these by itself. The options of
*lapwing-run*(1) and *lapwing-dpu*(1) set many of them.

## Output

*LAPWING_OUTPUT*=_DIR_
	Write records there. Under *lapwing run*, its *-o* decides.

*LAPWING_SUMMARY*=0|1
	Never or always print the summary at exit. By default it is printed unless
	records are kept.

*LAPWING_LOG*=dfatool
	Print a log line for each measured repetition on standard output.

*LAPWING_LOG_UNITS*=_LIST_
	The units of those lines, such as ms,GBps.

*LAPWING_TIMELINE*=1
	Also record every span, for *lapwing export --format trace*.

*LAPWING_MARKERS*=_LIST_
	Whose markers become phases under *lapwing-run*(1): nvtx, kokkos, old-kokkos
	(also versions before 3.7), openmp, all (the default) or none.

*LAPWING_KOKKOS_FENCE*=1
	Wait for each Kokkos kernel, so that one on a device gets its own time and not
	that of its launch.

*LAPWING_KEEP_ENV*=_LIST_
	Keep these variables in the provenance too.

## Repetitions and the clock

*LAPWING_WARMUP*=_N_
	The warm-up passes of each outermost *LW_REPEAT*(3).

*LAPWING_REPS*=_N_|auto
	Its measured passes. With auto it repeats, at least 10 times, until the 95%
	interval of the median is narrow. Under MPI, auto is ignored with a warning.

*LAPWING_PRECISION*=_PERCENT_
	How narrow; 1 by default.

*LAPWING_MAX_SECONDS*=_S_
	When auto gives up on a loop; 10 by default.

*LAPWING_CLOCK*=tsc|cntvct|monotonic
	By default the processor's counter, if it is constant and the kernel uses it.

## Counters

*LAPWING_COUNTERS*=_LIST_
	Add these counters of *lapwing-list*(1) to phases and repetitions.

*LAPWING_COUNTER_PHASES*=_LIST_
	Only to these phases, by name or path; \* matches anything, and a
	leading ! leaves phases out.

*LAPWING_COUNTER_THREADS*=all|own
	Whether the main thread's phases count other threads' perf events. The
	default is all.

*LAPWING_WINDOW_MS*=_N_
	The window of the working set's series; 100 by default.

*LAPWING_CALLGRIND*=dump|toggle|off
	What phases do under Valgrind's callgrind.

*LAPWING_LIBPFM*=_FILE_, *LAPWING_PAPI*=_FILE_, *LAPWING_NVML*=_FILE_
	The library to load, in place of the installed one.

*LAPWING_SYSROOT*=_DIR_
	Stands in for / before sysfs and procfs paths.

## MPI

*LAPWING_MPI_PCONTROL*=numbered|standard|named
	What MPI_Pcontrol means. The default is numbered.

*LAPWING_MPI_LINKS*=_LIST_|none
	The counters that one rank of each node reads; net by default.

*LAPWING_MPI_VERBOSE*=1
	Rank 0 logs each change of region on standard error.

*LAPWING_JOB*=_TEXT_
	Names the job, under a launcher that Lapwing does not know.

## Emulated DPUs

*LAPWING_DPU_STRICT*=1
	Refuse what real programs get away with.

*LAPWING_DPU_SEED*=_N_
	Run tasklets in a random order, the same for the same seed.

*LAPWING_DPU_DMA*=1
	Print a set's DMA counts when it is freed.

*LAPWING_DPU_RANKS*=_N_
	The machine's ranks of 64 DPUs: 1 to 64, by default 40.

*LAPWING_DPU_THREADS*=_N_
	Threads that run DPUs: 1 to 32, by default one for each CPU.

*LAPWING_DPU_CC*=_COMMAND_
	The compiler for DPU programs; cc by default.

## Set by Lapwing

*LAPWING_ROUND*
	The round of *lapwing-sweep*(1), from 1, which makes a seed.

*UPMEM_HOME*
	Under *lapwing-dpu*(1), the stand-in for the SDK. That command also puts its folders first in
	*PATH* and *PKG_CONFIG_PATH*.

*LAPWING_LAUNCH*
	Leads a process to its supervisor. Pass it on unchanged; its form is private.

# SEE ALSO

*lapwing*(1), *lapwing*(3)
