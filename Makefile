# `make help` lists the targets.
.DEFAULT_GOAL := help
.PHONY: help build setup e2e test test-clusters lint

export CGO_ENABLED := 0

BINARY := bin/kuberepro
COMMIT := $(shell git describe --always --dirty 2>/dev/null)

# Only the command line counts: many shells and CI systems export a VERSION of their own.
given = $(if $(filter command line,$(origin $(1))),$($(1)))
RUN_FLAGS = $(strip $(call given,CASE) --tier $(or $(call given,TIER),quick) \
	$(addprefix --version ,$(call given,VERSION)) $(addprefix --k8s ,$(call given,K8S)) $(call given,FLAGS))

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/kuberepro
	go build -ldflags '-s -w -X github.com/kuberepro/kuberepro/internal/cli.version=$(COMMIT)' -o $(BINARY) ./cmd/kuberepro

setup: build ## Install what a run needs, or say how
	$(BINARY) setup

e2e: build ## Set the host up and run the quick tier; CASE=, VERSION=, K8S=, TIER=full and FLAGS= change what runs
	@$(BINARY) run $(RUN_FLAGS) --dry-run >/dev/null
	$(BINARY) setup
	$(BINARY) run $(RUN_FLAGS)

test: ## Run the tests that need no cluster and no root
	go test -short ./...

test-clusters: setup ## Test the harness itself on real clusters
	go test -count=1 -timeout=80m -v ./test

lint: ## Run go vet, golangci-lint and shellcheck
	go vet ./...
	scripts/lint-tool.sh golangci-lint run
	find .ci clusters fixtures scripts -type f \( -name '*.sh' -o -path .ci/run \) -exec scripts/lint-tool.sh shellcheck {} +
