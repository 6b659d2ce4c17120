# Each target sets up all that it needs, in .venv.
PYTHON ?= python3
BIN := .venv/bin

QT_PACKAGES := libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 \
	libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 \
	libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0 libwayland-cursor0
TEST_PACKAGES := xvfb xauth xdotool
PYTHONS := 3.11 3.12 3.13 3.14 3.15
SYSTEMS := x86_64-pc-windows-msvc aarch64-apple-darwin x86_64-apple-darwin x86_64-manylinux_2_34
TEX_PACKAGES := texlive-latex-base texlive-latex-recommended texlive-pictures
HEADLESS = $(if $(shell command -v xvfb-run),xvfb-run -a -s "-screen 0 3840x2160x24")

# On Debian and Ubuntu, installs those of the given packages that are missing.
define install
	@command -v dpkg-query >/dev/null || exit 0; missing=""; \
	for package in $(1); do \
		dpkg-query -W -f='$${Status}\n' $$package $${package}t64 2>/dev/null \
			| grep -q "ok installed" || missing="$$missing $$package"; \
	done; \
	[ -n "$$missing" ] || exit 0; \
	echo "Installing missing system packages:$$missing"; \
	sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
	$$sudo apt-get update -qq && \
	$$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $$missing
endef

.PHONY: run test lint wheels bench pictures system test-system tex

run: .venv/run-ready
	$(BIN)/python main.py $(ARGS)

test: test-system .venv/dev-ready
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 $(ARGS)

lint: .venv/dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Nobody should need a compiler, so every dependency must have a wheel on each of these.
wheels: .venv/dev-ready
	@$(MAKE) --no-print-directory -j 5 $(foreach system,$(SYSTEMS),$(PYTHONS:%=wheels/%/$(system)))

wheels/%:
	@echo "Wheels for Python $(*D) on $(*F)"
	@MACOSX_DEPLOYMENT_TARGET=14.0 $(BIN)/uv pip compile --quiet pyproject.toml --extra mp4 \
		--only-binary :all: --python-version $(*D) --python-platform $(*F) >/dev/null

bench: test-system .venv/dev-ready
	$(HEADLESS) $(BIN)/python -m tests.benchmarks $(ARGS)

pictures: test-system .venv/dev-ready
	$(HEADLESS) $(BIN)/python -m docs.draw_pictures

system:
	$(call install,$(QT_PACKAGES) $(shell $(PYTHON) -c "import ensurepip" 2>/dev/null || echo python3-venv))

test-system: system
	$(call install,$(TEST_PACKAGES))

tex:
	$(call install,$(TEX_PACKAGES))

$(BIN)/pip: | system
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else \
		"PAC Lab needs Python 3.11 or later; name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/run-ready: pyproject.toml | $(BIN)/pip system
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/dev-ready: pyproject.toml | $(BIN)/pip system
	$(BIN)/pip install --quiet --editable ".[dev]"
	@touch $@
