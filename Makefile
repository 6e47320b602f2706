# The everyday commands. CMake does the building, with the presets in CMakePresets.json.

PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
# The preset that `make test` builds and tests: dev, asan, tsan, clang or aarch64.
PRESET ?= dev
# More for CMake, such as OPTIONS=-DLAPWING_MPI=OFF.
OPTIONS ?=

.PHONY: all demo install test bench fuzz lint deps clean dist deb amalgamation abi release-check
.NOTPARALLEL:

build = JOBS=$(JOBS) scripts/build $(1) $(OPTIONS)

all:
	@scripts/deps build
	@$(call build,release) -DCMAKE_INSTALL_PREFIX="$(PREFIX)"

demo: all
	@echo
	@rm -rf build/demo
	build/release/bin/lapwing bench count -o build/demo
	@build/release/bin/lapwing report build/demo -o build/demo.html
	@echo "Open $(CURDIR)/build/demo.html in a browser for the same report with charts."

install: all
	cmake --install build/release

test:
	@scripts/deps build test $(PRESET)
ifeq ($(PRESET),aarch64)
	@$(call build,dev)
endif
	@$(call build,$(PRESET))
	@scripts/test $(PRESET) $(JOBS)

# ONLY=NAME runs one of the programs in build/dev/bench/run.
bench:
	@scripts/deps build test bench
	@$(call build,dev) >&2
	@for program in build/dev/bench/run/$(or $(ONLY),*); do $$program || exit; done

# ONLY=NAME runs one target of fuzz/, and FUZZ_SECONDS=N says how long each runs.
fuzz:
	@scripts/deps build test fuzz
	@fuzz/run $(or $(FUZZ_SECONDS),60) $(ONLY)

lint:
	@scripts/deps build test lint
	@CONFIGURE_ONLY=1 $(call build,dev)
	@scripts/lint

deps:
	@scripts/deps build test lint

clean:
	rm -rf build

# The next three write into build/packages. See docs/installing.md.
dist:
	@scripts/dist build/packages

deb:
	@scripts/deps build deb
	@$(call build,deb)
	@scripts/deb build/deb build/packages

amalgamation:
	scripts/amalgamate build/packages

# Adds what is new to the stored ABI.
abi:
	@scripts/deps build test
	@$(call build,dev)
	@scripts/abi update build/dev

# ONLY=STEP runs one step of scripts/release-check.
release-check:
	@scripts/deps build test release
	@JOBS=$(JOBS) scripts/release-check $(ONLY)
