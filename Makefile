PREFIX ?= /usr/local
SWIFT_FLAGS ?=
SWIFT_FILES = Package.swift Sources Tests Benchmarks
LINTERS = CONDA_PREFIX="$(CURDIR)/.tools" PATH="$(CURDIR)/.tools/bin:$$PATH"

.PHONY: build demo serve test bench bench-server lint format install clean

build:
	scripts/setup build
	swift build -c release --product hereabouts $(SWIFT_FLAGS)

demo: build
	.build/release/hereabouts demo

serve: build
	.build/release/hereabouts serve

test:
	scripts/setup test
	swift test $(SWIFT_FLAGS)

# DAYS is a folder of recorded days: see docs/benchmarks.md. Without it the days are invented.
bench:
	scripts/setup build
	swift run -c release $(SWIFT_FLAGS) HereaboutsBench $(if $(DAYS),"$(DAYS)")

bench-server: build
	scripts/setup bench-server
	swift run -c release $(SWIFT_FLAGS) HereaboutsServerBench

lint:
	scripts/setup lint
	swift format lint --strict --recursive --parallel $(SWIFT_FILES)
	$(LINTERS) shellcheck .ci/run scripts/*
	$(LINTERS) eslint Sources
	$(LINTERS) tsc --project jsconfig.json

format:
	swift format --in-place --recursive --parallel $(SWIFT_FILES)

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 .build/release/hereabouts "$(DESTDIR)$(PREFIX)/bin"

clean:
	rm -rf .build .tools hereabouts-demo.html
