# A thin layer over CMake. Plain `make` only builds; the other targets first install what they
# need (scripts/deps.sh).

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
PREFIX ?= $(HOME)/.local
FUZZ_SECONDS ?= 120
TESTS ?= tests/unit tests/cli tests/python

# What deps.sh has put into the checkout comes first.
DEPS := $(CURDIR)/.deps
export PATH := $(DEPS)/venv/bin:$(DEPS)/conda/bin:$(PATH)
export CMAKE_PREFIX_PATH := $(DEPS)/conda$(if $(CMAKE_PREFIX_PATH),:$(CMAKE_PREFIX_PATH))

# $(call configure,FOLDER,OPTIONS), and $(call build,...), which also builds. A new folder gets Ninja
# if there is one. The `env` makes the new PATH count for finding cmake itself.
configure = @env $$(command -v ninja >/dev/null && echo CMAKE_GENERATOR=Ninja) \
	cmake -S . -B $(1) --log-level=WARNING $(2) $(CMAKE_FLAGS) >/dev/null
define build
	$(call configure,$(1),$(2))
	@env MAKEFLAGS=--no-print-directory cmake --build $(1) --parallel $(JOBS)
endef
# $(call preset,NAME) builds one of CMakePresets.json.
preset = $(call build,$(BUILD)/$(1),--preset $(1))

.PHONY: all deps demo install package check test test-install test-portable coverage \
	lint format fuzz bench clean
.NOTPARALLEL:

all:
	$(call build,$(BUILD))

deps:
	@scripts/deps.sh build web

demo:
	@scripts/deps.sh build web
	$(call build,$(BUILD))
	@examples/demo.sh $(BUILD) $(BUILD)/demo

install: all
	@env cmake --install $(BUILD) --prefix "$(PREFIX)"

# No package holds anything for MPI, since that fits only the MPI that it was built with.
package:
	@scripts/deps.sh build web python package
	$(call build,$(BUILD)/package,-DTREERING_MPI=OFF -DCMAKE_INSTALL_LIBDIR=lib)
	@packaging/build.sh $(BUILD)/package dist

check:
	@scripts/deps.sh build web python test lint
	$(call preset,dev)
	@scripts/check.sh $(BUILD)/dev $(JOBS)

test:
	@scripts/deps.sh build web python test
	$(call build,$(BUILD),-DTREERING_WERROR=ON -DTREERING_PRECOMPILE=ON)
	$(call preset,sanitize)
	$(call preset,minimal)
	@env python scripts/test.py $(BUILD) $(JOBS)

test-install: package
	@scripts/deps.sh test install
	@env python -m pytest tests/install

test-portable:
	@scripts/deps.sh build web python test cross
	@scripts/aarch64_sysroot.sh $(DEPS)/aarch64
	$(call preset,clang)
	$(call preset,aarch64)
	@scripts/portable.sh $(BUILD) $(JOBS)

coverage:
	@scripts/deps.sh build web python test coverage
	$(call preset,coverage)
	@find $(BUILD)/coverage -name '*.gcda' -delete
	@TREERING=$(BUILD)/coverage/treering python -m pytest -n $(JOBS) $(TESTS)
	@env gcovr --object-directory $(BUILD)/coverage --filter src --filter tools -j $(JOBS) \
		--print-summary --html-details $(BUILD)/coverage/html/ $(BUILD)/coverage
	@echo "The lines are in $(BUILD)/coverage/html/coverage_details.html"

lint:
	@scripts/deps.sh build web python test lint
	$(call configure,$(BUILD)/dev,--preset dev)
	@scripts/lint.sh $(BUILD)/dev $(JOBS)

format:
	@scripts/deps.sh web python lint
	@scripts/lint.sh --fix

fuzz:
	@scripts/deps.sh build python test fuzz
	$(call preset,fuzz)
	@env PYTHONPATH=tests python tests/fuzz/campaign.py $(BUILD)/fuzz $(FUZZ_SECONDS) $(JOBS) $(FUZZ)

bench:
	@scripts/deps.sh build web python test bench
	$(call build,$(BUILD))
	@env PYTHONPATH=tests python bench/run.py $(BUILD)/treering $(BENCH)

clean:
	rm -rf $(BUILD)
