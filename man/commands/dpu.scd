# EXAMPLES

Build a program for the emulator, and measure its transfers and launches:

```
lapwing dpu make
lapwing run --dpu -- ./bin/host
```

Build a CMake project that finds the SDK through *UPMEM_HOME*:

```
lapwing dpu cmake -B build
lapwing dpu cmake --build build
```

# SEE ALSO

*lapwing*(1), *lapwing-run*(1), *lw_upmem_record*(3), *lapwing-variables*(7)
