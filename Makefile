# The short ways in. CMake does the work; see CMakePresets.json.
PRESET ?= default
JOBS ?= $(shell nproc)

.PHONY: all setup demo test bench lint generate clean

# The tests need many more packages than Pewter does, so a new build/ leaves them out. Once
# `make test` has added them, they are always built.
ifeq ($(PRESET)$(wildcard build/CMakeCache.txt),default)
CONFIGURE = -DPEWTER_TESTS=OFF
endif
WITH_TESTS = CONFIGURE=-DPEWTER_TESTS=ON

# CMake's options go in OPTIONS, as in: make OPTIONS=-DPEWTER_LLVM=OFF
all:
	cmake --preset $(PRESET) $(CONFIGURE) $(OPTIONS)
	cmake --build --preset $(PRESET)

setup:
	@scripts/install-packages build

demo: setup
	$(MAKE) all PRESET=default
	build/pewter render -o build/demo.png
	@echo "Wrote build/demo.png"

test:
	@scripts/install-packages build test $(filter arm64,$(PRESET))
	$(MAKE) all $(WITH_TESTS)
	ctest --preset $(PRESET) --parallel $(JOBS)

# Options go in BENCH, as in: make bench BENCH="--threads 1 fill"
# bench/README.md says which figures of the manual each program measures.
bench:
	@scripts/install-packages build test
	$(MAKE) all PRESET=default $(WITH_TESTS)
	build/bench/bench --json build/bench.json $(BENCH)
ifneq ($(filter --gpu,$(BENCH)),)
	build/bench/gpu_costs
	PEWTER_DEVICE=vulkan build/bench/gpu_calls
	/usr/bin/python3 -B bench/gpu_matrix.py build/pewter
else
	/usr/bin/python3 -B bench/scenes.py build/pewter
	build/bench/matrix
	build/bench/pixel_formats
	build/bench/rays
	build/bench/calls
	build/bench/api_calls
	/usr/bin/python3 -B bench/commands.py build/pewter
	/usr/bin/python3 -B bench/editing.py build/pewter
	cmake --build build --target swift_calls
	PEWTER_LIBRARY_DIR=build PYTHONPATH=python /usr/bin/python3 -B bench/kernels/race.py
	PEWTER_LIBRARY_DIR=build PYTHONPATH=python /usr/bin/python3 -B bench/kernels/validation.py
endif

lint:
	@scripts/install-packages build test lint
	$(MAKE) all PRESET=default $(WITH_TESTS)
	scripts/lint

# The generated files that the repository keeps: see api/README.md.
generate:
	cd api && python3 -B -m generator sources ..

clean:
	rm -rf build
