PREFIX ?= /usr/local
SWIFT_FLAGS ?=
SEED ?= 1
# A folder of recorded days for test and bench: see docs/benchmarks.md. Without it the days are invented.
DAYS ?= $(if $(DATA),$(DATA)/mobilitynet)
# A folder of labelled accelerometer recordings. DATA is a folder that has both, under these names.
RECORDINGS ?= $(if $(DATA),$(DATA)/accelerometer)
# These run on SQLite with the rest, and then again on PostgreSQL.
STORE_SUITES = (Account|Atlas|Browsing|Deskwork|Editing|Follow|Outbox|Reimport|Review|Store|Tracker)Tests
SWIFT_FILES = Package.swift Sources Tests Benchmarks Examples
PYTHON_FILES = training scripts Benchmarks/faults
LINTERS = CONDA_PREFIX="$(CURDIR)/.tools" PATH="$(CURDIR)/.tools/bin:$$PATH"

.PHONY: build demo serve test docs bench bench-server bench-push faults soak fuzz sanitize deb lint format install clean

build:
	scripts/setup build
	swift build -c release --product hereabouts $(SWIFT_FLAGS)

demo: build
	.build/release/hereabouts demo

serve: build
	.build/release/hereabouts serve

test:
	scripts/setup test
ifeq ($(shell uname),Linux)
	HEREABOUTS_DAYS="$(DAYS)" scripts/with-postgres swift test $(SWIFT_FLAGS)
	HEREABOUTS_TEST_STORE=postgres scripts/with-postgres swift test --skip-build --filter '$(STORE_SUITES)'
	scripts/check-package
else
	HEREABOUTS_DAYS="$(DAYS)" swift test $(SWIFT_FLAGS)
endif

docs:
	scripts/docs $(SWIFT_FLAGS)

bench: build
ifeq ($(shell uname),Linux)
	swift run -c release $(SWIFT_FLAGS) HereaboutsServerBench import
endif
	DAYS="$(DAYS)" RECORDINGS="$(RECORDINGS)" swift run -c release $(SWIFT_FLAGS) HereaboutsBench

bench-server: build
	scripts/setup bench-server
	swift run -c release $(SWIFT_FLAGS) HereaboutsServerBench

bench-push: build
	scripts/setup bench-push
	TMPDIR=/dev/shm swift run -c release $(SWIFT_FLAGS) HereaboutsServerBench routes
	swift run -c release $(SWIFT_FLAGS) HereaboutsServerBench push

faults: build
	scripts/setup faults
	/usr/bin/python3 Benchmarks/faults/run.py .build/release/hereabouts $(SEED)

soak: build
	scripts/setup faults
	/usr/bin/python3 Benchmarks/faults/soak.py .build/release/hereabouts

lint:
	scripts/setup lint
	swift format lint --strict --recursive --parallel $(SWIFT_FILES)
	$(LINTERS) shellcheck .ci/run $(filter-out %.py,$(wildcard scripts/*))
	swiftc -parse -swift-version 6 Examples/Reader/Views/*.swift
	swiftc -parse -swift-version 6 Examples/Day/Views/*.swift
	$(LINTERS) actionlint .github/workflows/*.yml
	$(LINTERS) ruff check $(PYTHON_FILES)
	$(LINTERS) ruff format --check $(PYTHON_FILES)
	$(LINTERS) mypy $(PYTHON_FILES)
	$(LINTERS) eslint Sources
	$(LINTERS) tsc --project jsconfig.json
	$(LINTERS) tsc --project Sources/Tools/HereaboutsAssets/editor/jsconfig.json

format:
	swift format --in-place --recursive --parallel $(SWIFT_FILES)

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 .build/release/hereabouts "$(DESTDIR)$(PREFIX)/bin"

clean:
	rm -rf .build .tools .ntfy hereabouts-demo.html
