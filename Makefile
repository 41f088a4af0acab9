# `make help` lists the targets.
.DEFAULT_GOAL := help
.PHONY: help build setup e2e ginkgo test test-page test-clusters test-conformance test-capabilities test-workspace test-scripts test-hurried test-hosts test-install test-race fuzz faults soak bench nightly dist lint docs publish

export CGO_ENABLED := 0
# Debug information takes a tenth of the time to compile, and nothing here reads it.
export GOFLAGS := $(strip $(GOFLAGS) -gcflags=all=-dwarf=false)

BINARY := bin/kuberepro
COMMIT := $(shell git describe --tags --always --dirty 2>/dev/null)

# Only the command line counts: many shells and CI systems export a VERSION of their own.
given = $(if $(filter command line,$(origin $(1))),$($(1)))
RUN_FLAGS = $(strip $(call given,CASE) --tier $(or $(call given,TIER),quick) \
	$(addprefix --version ,$(call given,VERSION)) $(addprefix --k8s ,$(call given,K8S)) $(call given,FLAGS))

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/kuberepro
	go build -ldflags '-s -w -X github.com/kuberepro/kuberepro/internal/run.version=$(COMMIT)' -o $(BINARY) ./cmd/kuberepro

setup: build ## Install what a run needs, or say how
	$(BINARY) setup

e2e: build ## Set the host up and run the quick tier; CASE=, VERSION=, K8S=, TIER=full and FLAGS= change what runs
	@$(BINARY) run $(RUN_FLAGS) --dry-run >/dev/null 2>&1 || $(BINARY) run $(RUN_FLAGS) --dry-run
	$(BINARY) setup
	$(BINARY) run $(RUN_FLAGS)

ginkgo: setup ## Run the quick tier under Ginkgo; FLAGS= go to ginkgo, as in FLAGS='-v --label-filter=argo-cd'
	go tool ginkgo $(call given,FLAGS) ./e2e

test: ## Run the tests that need no cluster and no root
	go test -short ./...

test-page: ## Test the matrix page in headless Chromium; SHOTS= names a folder for screenshots
	go test -count=1 ./test/page -shots '$(abspath $(call given,SHOTS))'

test-clusters: setup ## Test the harness itself on real clusters; FLAGS= go to go test
	go test -count=1 -timeout=80m -v ./test $(call given,FLAGS)

test-conformance: setup ## Make every kind of check on a real cluster, against right and wrong targets; FLAGS='-kubernetes 1.21' changes it
	go test -count=1 -timeout=20m ./test/conformance $(call given,FLAGS)

test-capabilities: setup ## Show add-ons, stand-ins, upgrades and disruptions both working and missing; FLAGS= go to go test
	go test -count=1 -timeout=120m -v ./test/capabilities -binary $(abspath $(BINARY)) $(call given,FLAGS)

test-workspace: setup ## Take the example operator through versions from git, bisect, dev, minimize and the Action; FLAGS= go to go test
	go test -count=1 -timeout=60m -v ./test/workspace -binary $(abspath $(BINARY)) $(call given,FLAGS)

test-scripts: setup ## Run the default cell of every case, or of CASE=, and then its repro.sh with plain kind, kubectl and helm
	scripts/run-scripts.sh reports/runs/scripts-$$(date -u +%Y%m%d-%H%M%S) $(call given,CASE)

test-hurried: setup ## Count how many of twenty first drafts of case folders are judged rightly; FLAGS='-cases taint' narrows it
	go test -count=1 -timeout=90m -v ./test/hurried $(call given,FLAGS)

test-hosts: setup ## Run cells on hosts like users': other engines, no root, a node like kind's own; it takes root
	go test -count=1 -p=1 -timeout=90m -v ./test/hosts/... $(call given,FLAGS)

test-install: setup ## Run a cell with the binary of a release archive, and with one from go install; it takes root
	go test -count=1 -timeout=40m -v ./test/install

test-race: ## Run the tests that need no cluster under the race detector; it takes a C compiler
	CGO_ENABLED=1 go test -race -short ./...

fuzz: ## Fuzz each of our parsers for TIME=, by default 2m
	grep -ro --include='*_test.go' '^func Fuzz[A-Za-z]*' internal pkg | while IFS=': ' read -r file _ target; do \
		go test ./$$(dirname $$file) -run none -fuzz "^$$target\$$" -fuzztime $(or $(call given,TIME),2m) || exit; done

faults: setup ## Break runs on real clusters in every way that we know, as root; FLAGS='-run TestFaults/SIGKILL' narrows it
	go test -count=1 -timeout=90m -v ./test/faults $(call given,FLAGS)

soak: setup ## Run the quick tier 20 times, and 3 more beside a CPU hog; FLAGS='5 1' changes the counts
	scripts/soak.sh reports/runs/soak-$$(date -u +%Y%m%d-%H%M%S) $(call given,FLAGS)

nightly: setup ## Rehearse the nightly plan, shards and merge; FLAGS= go to list, as in FLAGS='--tier quick --shards 2'
	NIGHT=reports/runs/night-$$(date -u +%Y%m%d-%H%M%S) SITE=reports/runs/site scripts/nightly.sh rehearse $(call given,FLAGS)

dist: ## Build the release archives and their checksums in dist/
	scripts/dist.sh '$(or $(COMMIT),devel)' dist

bench: setup ## Time kuberepro against plain kind scripts, which takes an idle hour and a quarter; FLAGS='-only create -rounds 5' changes what is taken
	go run ./test/bench -binary $(BINARY) $(call given,FLAGS)

# The linter's cache holds absolute paths, so one that two checkouts share gives each the other's findings.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/.lint-cache
lint: ## Run go vet, golangci-lint, shellcheck and actionlint
	go vet ./...
	scripts/tool.sh golangci-lint run
	cd examples/shop && go vet ./... && ../../scripts/tool.sh golangci-lint run
	find .ci clusters fixtures pkg scripts -type f \( -name '*.sh' -o -path .ci/run \) -exec scripts/tool.sh shellcheck {} +
	scripts/tool.sh actionlint -shellcheck 'scripts/tool.sh shellcheck' .github/workflows/*.yml examples/*/.github/workflows/*.yml

docs: build ## Write each case's page in docs/cases, and the schema and the reference of case.yaml
	$(BINARY) validate --schema >schemas/case.schema.json
	$(BINARY) validate --workspace-schema >schemas/kuberepro.schema.json
	go test ./internal/casefile -run TestTheReference -update
	rm -f docs/cases/*.md
	for name in $$($(BINARY) list | sed -n 's/^\([a-z0-9-]*\): .*/\1/p'); do $(BINARY) describe $$name >docs/cases/$$name.md || exit; done

publish: build ## Replace the matrix in reports/ with that of RUNS=, which must have no surprise and no error
	out=$$(mktemp -d) && $(BINARY) report $(call given,RUNS) --newest --no-bundles --out $$out && \
		mv $$out/* reports/ && rmdir $$out
