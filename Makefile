# make build   foxing and its other names, into bin/ (needs only Go; training on XLA or a GPU needs a C compiler)
# make run     a first dataset and its contact sheet, into out/
# make fonts   install the period faces that the recipes newsprint, broadsheet and reading use
# make reader  train the built-in reader anew, in about half an hour
# make gallery draw the pictures of docs/effects.md
# make test    install what is missing, then lint and run every test
# make race    the race detector, also on the trainer's packages, which make test leaves out
# make test-cluster  the long runs: a real Slurm, a restarted S3 server, 140 kills (needs root)
# make test-release  the README's commands from a release archive, pip's installs, and arm64 under QEMU
# make fuzz    run each fuzz target for FUZZTIME
# make dist    release archives and wheels for PLATFORMS, into dist/
# make lint    the linters alone
# make bench   time the programs beside their Python peers (BENCH_FLAGS=--help)

SHELL := /bin/bash
export GOTOOLCHAIN := go1.27.3
export GOEXPERIMENT := simd
# Leaves out a service mesh that Google's storage client would bring: 150 packages that nothing calls.
export GOFLAGS += -tags=disable_grpc_modules
export PATH := $(CURDIR)/.tools/go/bin:$(PATH)

LINTER_VERSION := v2.15.0
LINTER := .tools/golangci-lint
# Packages whose tests reach a kernel that has both assembly and plain Go. They run again with AVX2 hidden,
# since the tag purego would compile every library anew.
KERNEL_USERS := ./internal/pixel/... ./internal/png/... ./degrade/... ./recipe
# Only to see that it compiles and links, which is quicker without the optimiser.
CROSS_COMPILE := CGO_ENABLED=0 GOARCH=arm64 go build -tags nocloud -gcflags='all=-N -l -dwarf=false' -o /dev/null
# Public-domain books in English, German and French, as plain text.
READER_TEXT := ../shared/data/period-text ../shared/data/text/gutenberg
BIN := bin
FUZZTIME := 5m
PLATFORMS := linux/amd64 linux/arm64 darwin/arm64

.PHONY: test-cluster test-release pytest gotest race arm64 fuzz dist seaweedfs tesseract4
.PHONY: build run reader gallery fonts test lint bench bench-tools tools go packages linter clean

build: go
	scripts/build '$(BIN)'

run: build
	bin/foxing synth generate --out out/pages --overwrite
	bin/foxing synth preview out/pages --out out/sheet.png

test: export FOXING_TEST_ALL := 1
test: export PATH := $(CURDIR)/.venv/bin:$(PATH)
# The Python tests mostly use one core, so they start first and the other checks run beside them.
test: packages go
	$(MAKE) --no-print-directory -j2 --output-sync .venv/installed build fonts seaweedfs tesseract4 linter
	$(MAKE) --no-print-directory -j2 --output-sync pytest gotest lint race RACEFLAGS=--quick

pytest:
	.venv/bin/pytest

gotest: go
	go test -vet=off ./...
	go test -vet=off -exec 'env GODEBUG=cpu.avx2=off' $(KERNEL_USERS)
	go build -tags purego ./internal/pixel
	go test -vet=off -tags gosseract ./ocr/...

# macOS gets every file that is not for Linux or not for x86-64. One package has a file for Linux on Arm alone.
arm64: go
	GOOS=darwin $(CROSS_COMPILE) ./cmd/foxing
	GOOS=linux $(CROSS_COMPILE) ./trainer/internal/device/internal/sme

test-cluster: tools build seaweedfs
	@test -x .tools/seaweedfs/bin/weed || { echo "SeaweedFS comes from conda-forge: install micromamba" >&2; exit 1; }
	@scripts/install-packages slurm-wlm munge
	scripts/local-slurm .venv/bin/pytest -m cluster

test-release: tools race arm64 dist build fonts
	@scripts/install-packages qemu-user libc6-arm64-cross
	CGO_ENABLED=0 GOARCH=arm64 go test -exec 'qemu-aarch64 -L /usr/aarch64-linux-gnu' -run SameEverywhere ./recipe ./datasets/scans
	.venv/bin/pytest -m release

race: go
	scripts/race $(RACEFLAGS)

fuzz: go
	scripts/fuzz $(FUZZTIME) $(FUZZFLAGS)

dist: go
	scripts/dist $(PLATFORMS)
	scripts/wheels

# golangci-lint includes go vet, but of ocr's two engines it sees only gosseract.
lint: tools
	go vet ./ocr
	$(LINTER) run ./...
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

bench: bench-tools
	.tools/bench/bin/python -m bench.speed.all $(BENCH_FLAGS)

bench-tools: build packages fonts .venv/installed .tools/bench/installed .tools/pango/installed
	go build -o .tools/bench/api ./bench/speed/api
	go test -c -o .tools/bench/effects ./recipe

reader: build fonts .venv/installed
	bench/reader/train $(CURDIR)/out/reader $(READER_TEXT)

gallery: go
	go run ./scripts/gallery docs/images/effects

tools: packages linter .venv/installed

fonts:
	@scripts/install-fonts

go:
	@scripts/install-go

packages:
	@scripts/install-packages $$(sed 's/#.*//' requirements/apt.txt)

seaweedfs:
	@test -x .tools/seaweedfs/bin/weed || ! command -v micromamba >/dev/null || \
		micromamba create --yes --quiet --prefix '$(CURDIR)/.tools/seaweedfs' --channel conda-forge seaweedfs=4.18

# The tests of ocr also run against this older release.
tesseract4:
	@test -x .tools/tesseract4/bin/tesseract || ! command -v micromamba >/dev/null || \
		micromamba create --yes --quiet --prefix '$(CURDIR)/.tools/tesseract4' --channel conda-forge tesseract=4.1.3

linter: go
	@$(LINTER) version --short 2>/dev/null | grep -qx '$(LINTER_VERSION:v%=%)' || \
		GOBIN='$(CURDIR)/.tools' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)

.venv/installed: requirements/test.txt requirements/constraints.txt requirements/data.txt
	python3 -m venv .venv
	.venv/bin/pip install --quiet --no-compile -r requirements/test.txt -c requirements/constraints.txt
	.venv/bin/pip install --quiet --no-compile --no-deps -r requirements/data.txt
	touch $@

# Augraphy brings its own OpenCV and Numba, so the peers get an environment of their own.
.tools/bench/installed: requirements/bench.txt
	scripts/install-packages python3-venv fonts-liberation libpangoft2-1.0-0 libgl1 libegl1 libglib2.0-0
	python3 -m venv .tools/bench
	.tools/bench/bin/pip install --quiet -r requirements/bench.txt
	touch $@

# The peer for strips needs Pango 1.56 or later, which Debian 12 lacks.
.tools/pango/installed: requirements/pango.txt requirements/bench.txt
	@command -v micromamba >/dev/null || { echo "Pango comes from conda-forge: install micromamba first" >&2; exit 1; }
	scripts/install-packages fonts-noto-core
	micromamba create --quiet --yes --prefix '$(CURDIR)/.tools/pango' --channel conda-forge --file $<
	.tools/pango/bin/python -m pip install --quiet --no-deps $$(sed -n 's/^opencv-python=/opencv-python-headless=/p' requirements/bench.txt)
	touch $@

clean:
	rm -rf bin out dist
