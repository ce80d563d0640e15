# `make demo` and `make test` install what they lack. `bench` and `train` also need the shared screens.
SHARED ?= ../shared
export SHARED := $(abspath $(SHARED))
# Property tests draw the same cases on every run.
export PROPTEST_RNG_SEED ?= 1
export PROPTEST_DISABLE_FAILURE_PERSISTENCE = 1

TAPSIGHT = target/release/tapsight
CASES ?= 20000
LINTERS = .cache/linters
# The commits whose public items must keep working.
RELEASED = bee5f1a

.PHONY: build-tools test-tools release setup demo test lint check api soak fuzz dist test-install bench test-ollama test-llama-cpp train evaluate

build-tools:
	scripts/install-packages cmake libasound2-dev libclang-dev nasm pkg-config

release: build-tools
	cargo build --release --locked --workspace
	-$(TAPSIGHT) doctor --no-device

setup: simulator/node_modules/.package-lock.json simulator/downloads/miniwob
	scripts/install-packages adb chromium-headless-shell fonts-roboto-unhinted tesseract-ocr tesseract-ocr-rus

simulator/downloads/miniwob:
	python3 -m pip install -q --no-deps --no-compile --target simulator/downloads miniwob==1.1.0

%/node_modules/.package-lock.json: %/package.json
	command -v npm >/dev/null || scripts/install-packages npm
	cd $* && npm ci --ignore-scripts --no-audit --no-fund

# The demo needs neither voice, the hub nor MCP, and little of it has to be optimised.
demo: setup
	cargo build --profile quick --locked --no-default-features -p tapsight -p tapsight-simulator
	-target/quick/tapsight doctor --no-device
	target/quick/tapsight-simulator scripts/demo target/quick/tapsight target/demo

.cache/speech/ready:
	python3 -m venv .cache/speech && .cache/speech/bin/pip install -q piper-tts==1.8.0
	touch $@

test-tools: setup .cache/speech/ready
	scripts/install-packages patch postgresql fonts-noto-color-emoji fonts-wqy-microhei tesseract-ocr-chi-sim

# The installs wait on the network while the build runs. Live sound breaks up on a busy machine, so its test runs alone.
test: build-tools
	$(MAKE) test-tools & tools=$$!; $(MAKE) release; built=$$?; wait $$tools && exit $$built
	cargo test --release --locked --workspace -- --skip live_
	cargo test --release --locked --workspace --test cli -- live_

lint: build-tools scripts/node_modules/.package-lock.json
	cargo fmt --all --check
	cargo clippy --release --locked --workspace --all-targets -- -D warnings
	test -x $(LINTERS)/bin/mypy || { python3 -m venv $(LINTERS) && $(LINTERS)/bin/pip install -q ruff mypy numpy; }
	$(LINTERS)/bin/ruff check .
	$(LINTERS)/bin/mypy
	scripts/node_modules/.bin/eslint .

check: lint test

api: build-tools
	scripts/check-api $(RELEASED)

soak: setup release
	cargo test --release --locked --workspace --test cli -- --ignored --nocapture

# The same property tests that `make test` runs, with many more cases, new on every run.
fuzz:
	env -u PROPTEST_RNG_SEED PROPTEST_CASES=$(CASES) cargo test --release --locked --workspace --lib -- fuzz any_

dist: release
	scripts/dist $(TAPSIGHT)

test-install: setup dist
	scripts/test-install

bench: setup release .cache/speech/ready
	scripts/bench $(TAPSIGHT)

test-ollama: setup release
	scripts/test-ollama $(TAPSIGHT)

test-llama-cpp: setup release
	scripts/test-llama-cpp $(TAPSIGHT)

train: models/training/node_modules/.package-lock.json
	scripts/train $(STAGES)

evaluate: release
	scripts/train evaluate
