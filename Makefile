# A thin layer over CMake. Plain `make` only builds; the other targets first install what they
# need (scripts/deps.sh).

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
PREFIX ?= $(HOME)/.local
FUZZ_SECONDS ?= 120

# What deps.sh has put into the checkout comes first.
DEPS := $(CURDIR)/.deps
export PATH := $(DEPS)/venv/bin:$(DEPS)/conda/bin:$(PATH)
export CMAKE_PREFIX_PATH := $(DEPS)/conda$(if $(CMAKE_PREFIX_PATH),:$(CMAKE_PREFIX_PATH))

# $(call build,FOLDER,OPTIONS). The `env` makes the new PATH count for finding cmake itself.
define build
	@env cmake -S . -B $(1) --log-level=WARNING $(2) $(CMAKE_FLAGS) >/dev/null
	@env MAKEFLAGS=--no-print-directory cmake --build $(1) --parallel $(JOBS)
endef

STRICT := -DTREERING_TESTS=ON -DTREERING_WERROR=ON
FUZZ_FLAGS := -DTREERING_FUZZ=ON -DCMAKE_C_COMPILER=clang-14 -DCMAKE_CXX_COMPILER=clang++-14

.PHONY: all deps demo install package test test-install test-slurm lint format fuzz bench clean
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

test:
	@scripts/deps.sh build web python test
	$(call build,$(BUILD),$(STRICT))
	$(call build,$(BUILD)/sanitize,$(STRICT) -DTREERING_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O1)
	@scripts/test.sh $(BUILD) $(BUILD)/sanitize

test-install: package
	@scripts/deps.sh test
	@env python -m pytest tests/install

test-slurm:
	@scripts/deps.sh build python test slurm
	$(call build,$(BUILD))
	@TREERING=$(BUILD)/treering scripts/with_slurm.sh python -m pytest -k slurm

lint:
	@scripts/deps.sh build web python test lint
	@env cmake -S . -B $(BUILD)/lint --log-level=WARNING $(STRICT) -DCMAKE_BUILD_TYPE=Debug >/dev/null
	@scripts/lint.sh $(BUILD)/lint $(JOBS)

format:
	@scripts/deps.sh web python lint
	@scripts/lint.sh --fix

fuzz:
	@scripts/deps.sh build python test fuzz
	$(call build,$(BUILD)/fuzz,$(FUZZ_FLAGS) -DTREERING_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O1)
	@env PYTHONPATH=tests python tests/fuzz/campaign.py $(BUILD)/fuzz $(FUZZ_SECONDS) $(JOBS) $(FUZZ)

bench:
	@scripts/deps.sh build web python test bench
	$(call build,$(BUILD))
	@env PYTHONPATH=tests python bench/run.py $(BUILD)/treering $(BENCH)

clean:
	rm -rf $(BUILD)
