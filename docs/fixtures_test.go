//go:build linux

package docs

import "strings"

// commonFiles are those that any page may take its reader to have.
const commonFiles = `
ln -s "$CHECKOUT/grader" "$CHECKOUT/runtime" .
cp "$CHECKOUT/cli/sample/main.go" yax.go
cp "$CHECKOUT/exercises/yax/solution.go" answer.go
mkdir -p private/exercises/yax
cp "$CHECKOUT/exercises/yax/hidden.toml" private/exercises/yax
`

// preparations make what one page alone takes for granted.
var preparations = map[string]string{
	"comparing.md": `
printf 'package main\nimport "stride/runtime/par"\n//stride:sweep --repeats 2\nfunc main() { par.Benchmark("b", par.Cost{}, par.Fence) }' | tee yax.go >tiled.go
mkdir base branch
for file in before.json after.json base/1.json branch/1.json; do cp grader/sweep/recorded/h100.json $file; done`,
	"exercises.md":  `stride new made/norm && cp made/norm/solution.go answer.go`,
	"grading.md":    `mkdir -p zip/s1 zip/s2 && cp answer.go zip/s1 && cp answer.go zip/s2 && git -C zip init -q && git -C zip add . && git -C zip archive -o ../submissions.zip "$(git -C zip write-tree)"`,
	"deploying.md":  `mkdir -p deploy/compose && cp "$CHECKOUT/deploy/compose/env.example" deploy/compose`,
	"installing.md": `stride new my-course/exercises/scale && mkdir my-course/lessons`,
	"lessons.md":    `stride new DIR/exercises/scale && mkdir -p DIR/lessons/one && printf '+++\ntitle = "One"\n+++\n\nText.\n' >DIR/lessons/one/lesson.md`,
	"simulator.md":  `cp answer.go program.go && echo 'func main() {}' >>program.go`,
}

// placeholders keep every command on this machine, and short.
var placeholders = strings.NewReplacer(
	"https://login.example.edu", "https://127.0.0.1:1",
	"'postgres://stride:PASSWORD@db.example.edu/stride?sslmode=verify-full'", `"$FIRST_DATABASE"`,
	"postgres://db.example.edu/new", `"$SECOND_DATABASE"`,
	"=…", "=secret",
	"yax.json grader/sweep/programs/yax.go", "yax.json grader/sweep/programs/yax.go --size rows=64,4096 --repeats 1",
	"0.0.0.0:4222", "127.0.0.1:14222", "tls://stride.example.edu:4222", "tls://127.0.0.1:14222",
	"m=100000", "m=1000",
)

// runElsewhere are the commands that a script runs, since they need root, an engine or minutes.
var runElsewhere = []struct{ command, script, as string }{
	{"go test ./...", ".ci/run", "go test ./..."},
	{"go test ./cli -run Kills", ".ci/run", "go test ./..."},
	{"go test ./runtime/conformance -v", ".ci/run", "go test ./..."},
	{"go test ./runtime/differential", ".ci/run", "go test ./..."},
	{"make build", ".ci/run", "make build"},
	{"make lint", ".ci/run", "make lint"},
	{"make serve", "Makefile", "serve: build\n\t./stride serve"},
	{"go run . serve", ".ci/installs", "go run . serve"},
	{"make release", ".ci/installs", "release PLATFORMS="},
	{"docker build --target server", ".ci/images", `--target "$target"`},
	{"docker run --publish", ".ci/images", "--detach stride-server"},
	{"docker run --rm --volume", ".ci/images", "stride-server grade"},
	{"docker compose up", ".ci/compose", "up --detach"},
	{"docker compose logs", ".ci/compose", "compose logs server"},
	{"deploy/kubernetes/make-secrets", ".ci/validate", "./make-secrets"},
	{"kubectl apply", ".ci/validate", "--kustomize"},
	{"sbatch ", ".ci/slurm", "deploy/slurm/worker.sbatch"},
}

// cannotRun are the commands that need what a test machine does not have.
var cannotRun = []struct{ command, needs string }{
	{"KOKKOS_ROOT=", "Kokkos"},
	{"sudo ", "a machine to install on"},
	{"module load", "a cluster"},
	{"kubectl --namespace", "a cluster"},
	{"--sandbox container cuda", "a GPU"},
	{"--spaces cuda", "a GPU"},
}
