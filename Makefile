export PATH := $(CURDIR)/.cache/bin:$(PATH)

.PHONY: build run test lint docs bench soak package

build:
	@scripts/deps.sh build
	go build -o bin/berth .

run: build
	@scripts/run.sh

test:
	@scripts/deps.sh test
	@scripts/agents.sh
	@scripts/dotenv.sh
	go test -race -count=1 -timeout 18m ./...

lint:
	@scripts/lint.sh

docs:
	go test ./cli ./config ./mcp -run TestManualMatchesTheCode -update

bench:
	@scripts/deps.sh bench
	@scripts/agents.sh
	go test ./bench -run '^$$' -bench '$(or $(ONLY),.)' -benchtime 1x -timeout 30m

soak:
	@scripts/deps.sh test
	go test ./e2e/soak -v -count=1 -timeout 60m -tabs 100 -for 20m -kills 200

package:
	@scripts/package.sh
