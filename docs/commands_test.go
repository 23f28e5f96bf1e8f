//go:build linux

package docs

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/yuin/goldmark/ast"

	"stride/internal/need"
	"stride/internal/postgres"
)

// A shell follows one page from top to bottom, in a folder of its own.
type shell struct {
	*testing.T
	dir string
	env []string
}

var (
	// A listing is saved if the paragraph above it begins with a file's name.
	namesFile = regexp.MustCompile("^`([\\w/.-]+\\.\\w+)` ")
	comment   = regexp.MustCompile(`(^| +)#.*`)
	keepsOn   = regexp.MustCompile(`\bstride (serve|worker)\b`)
	isReady   = regexp.MustCompile(`https?://|joined`)
	selects   = regexp.MustCompile(`-(?:run|bench) '?([\w.|$]+)`)
)

func TestCommandsWork(t *testing.T) {
	need.Program(t, "cc")
	bin := t.TempDir()
	build := exec.Command("go", "build", "-o", filepath.Join(bin, "stride"), "stride")
	build.Stderr = t.Output()
	check(t, build.Run())
	checkout, err := filepath.Abs("..")
	check(t, err)
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	check(t, err)
	env := append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "CHECKOUT="+checkout,
		"XDG_CACHE_HOME="+t.TempDir(), "GOCACHE="+strings.TrimSpace(string(goCache)))
	for _, p := range pages(t) {
		t.Run(filepath.Base(p.path), func(t *testing.T) {
			s := &shell{T: t, dir: t.TempDir(), env: append(env, "XDG_DATA_HOME="+t.TempDir())}
			if p.path == "operating.md" {
				cluster := postgres.Start(t, "fsync=off")
				s.env = append(s.env, "FIRST_DATABASE="+cluster.NewDatabase(t), "SECOND_DATABASE="+cluster.NewDatabase(t))
			}
			s.run(commonFiles + preparations[p.path])
			for _, block := range each[*ast.FencedCodeBlock](p) {
				s.follow(p, block)
			}
		})
	}
}

func (s *shell) follow(p page, block *ast.FencedCodeBlock) {
	text, language := string(block.Lines().Value(p.source)), string(block.Language(p.source))
	if language == "sh" || language == "console" {
		for line := range strings.Lines(text) {
			line, prompted := strings.CutPrefix(line, "$ ")
			if line = strings.TrimSpace(comment.ReplaceAllString(line, "")); line != "" && prompted == (language == "console") {
				s.obey(line)
			}
		}
	} else if above, ok := block.PreviousSibling().(*ast.Paragraph); ok {
		if name := namesFile.FindSubmatch(above.Lines().Value(p.source)); name != nil {
			path := filepath.Join(s.dir, string(name[1]))
			check(s.T, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)))
		}
	}
}

func (s *shell) obey(line string) {
	for _, other := range runElsewhere {
		if strings.HasPrefix(line, other.command) {
			if script, err := os.ReadFile(filepath.Join("..", other.script)); err != nil || !strings.Contains(string(script), other.as) {
				s.Errorf("%s no longer has %q, for the command %s", other.script, other.as, line)
			}
			return
		}
	}
	for _, lack := range cannotRun {
		if strings.Contains(line, lack.command) {
			s.Run(line, func(t *testing.T) { t.Skip("needs ", lack.needs) })
			return
		}
	}
	line = placeholders.Replace(line)
	switch folder, moves := strings.CutPrefix(line, "cd "); {
	case moves:
		s.dir = filepath.Join(s.dir, folder)
	case strings.Contains(line, "go test "):
		s.findTests(line)
	case keepsOn.MatchString(line):
		s.start(line)
	default:
		s.run(line)
	}
}

func (s *shell) command(line string) *exec.Cmd {
	cmd := exec.Command("bash", "-e", "-c", line)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.dir, s.env, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

func (s *shell) run(line string) string {
	out, err := s.command(line).CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

// findTests checks a go test's package, flags and pattern. Its tests run anyway, and its benchmarks take minutes.
func (s *shell) findTests(line string) {
	pattern := "."
	if given := selects.FindStringSubmatch(line); given != nil {
		pattern = given[1]
	}
	if out := s.run(`cd "$CHECKOUT" && ` + line + " -list '" + pattern + "'"); !regexp.MustCompile(`(?m)^(Test|Benchmark)`).MatchString(out) {
		s.Errorf("%s finds nothing to run", line)
	}
}

// start leaves a server or a worker running until the page ends, when it must stop cleanly.
func (s *shell) start(line string) {
	if strings.Contains(line, "stride serve") && !strings.Contains(line, "--addr") {
		line += " --addr 127.0.0.1:0"
	}
	cmd := s.command("exec env " + line)
	output, err := cmd.StdoutPipe()
	check(s.T, err)
	cmd.Stderr = cmd.Stdout
	check(s.T, cmd.Start())
	var said strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(output, &said)); !isReady.MatchString(lines.Text()); {
		if !lines.Scan() {
			s.Fatalf("%s: %v\n%s", line, cmd.Wait(), &said)
		}
	}
	s.Cleanup(func() {
		check(s.T, cmd.Process.Signal(os.Interrupt))
		if _, err := io.Copy(&said, output); errors.Join(err, cmd.Wait()) != nil {
			s.Errorf("%s did not stop cleanly:\n%s", line, &said)
		}
	})
}
