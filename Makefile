# Go alone builds, serves and tests Stride. With npm, these targets add the code editor.

BUNDLE := web/static/bundle/codemirror.js
EDITOR_BUNDLE := $(if $(shell command -v npm),$(BUNDLE))
GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
DIST := dist

export CGO_ENABLED := 0

.PHONY: build serve test lint platforms release

build: $(EDITOR_BUNDLE)
	go build .

serve: build
	./stride serve

test: $(EDITOR_BUNDLE)
	go test ./...

lint: node_modules/.package-lock.json
	@unformatted=$$(git ls-files -z '*.go' | xargs -0 gofmt -l) && test -z "$$unformatted" || \
		{ echo "gofmt would change: $$unformatted"; exit 1; }
	go vet -tags stride_gpu ./runtime/par
	go vet -tags stride_sim ./runtime/par
	go run $(GOLANGCI_LINT) run
	npm run --silent lint
	npm run --silent types

# Each system and each architecture, once.
platforms:
	go test . -count=1 -run OtherPlatforms -platforms 'linux/arm64 darwin/arm64 windows/amd64'

release: $(BUNDLE)
	.ci/release $(DIST) $(PLATFORMS)

$(BUNDLE): $(wildcard web/editor/*) node_modules/.package-lock.json
	npm run --silent bundle

node_modules/.package-lock.json: package-lock.json
	npm ci
