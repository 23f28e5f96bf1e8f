//go:build linux

package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stride/internal/need"
	"stride/runtime/protocol"
)

// returning is a C file whose f(x) returns an expression.
func returning(expression string) string {
	return "double pow(double, double); double f(double x) { return " + expression + "; }\n"
}

// scripted returns a sandbox whose compiler is a shell script.
func scripted(t *testing.T, kind Kind, script string) *Sandbox {
	return newSandbox(t, Config{Kind: kind, Compiler: writeFile(t, filepath.Join(t.TempDir(), "cc"), "#!/bin/sh\n"+script)})
}

func TestCompiledCodeRunsInTheRunner(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		for _, name := range []string{"gcc", "clang"} {
			t.Run(name, func(t *testing.T) {
				need.Program(t, name)
				runner := start(t, newSandbox(t, Config{Kind: kind, Compiler: name}), DefaultLimits())
				sources := []string{
					returning("x + 1"),
					returning("pow(x, 10.0 * x / 2)"),
					returning("(x / 20) * 10 - 1"),                    // fused, this is not 0
					returning("(int)x + 2147483646 > 2147483646 + 0"), // it wraps
				}
				if got := printedBy(t, runner, act("compile", strings.Join(sources, "\f"))); got != "3 1024 0 0" {
					t.Errorf("got %q", got)
				}
				if got := printedBy(t, runner, act("compile", "not C")); !strings.Contains(got, "failure:") || !strings.Contains(got, "error:") {
					t.Errorf("got %q, want the compiler's message", got)
				}
			})
		}
	})
}

func TestChoiceOfCompiler(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"real/gcc", "real/other", "tools/ccache"} {
		writeFile(t, filepath.Join(dir, name), "")
	}
	if err := os.Symlink("ccache", filepath.Join(dir, "tools/gcc")); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ strideCC, cc, path, want string }{
		{"", "", "real", "real/gcc"},
		{"", "", "tools:real", "real/gcc"},
		{"", "other -m64", "real", "real/other"},
		{"", "ccache other", "real", "real/other"},
		{"gcc", "other", "real", "real/gcc"},
		{"none", "other", "real", "none"},
		{"", "", "empty", "none"},
		{"", "missing", "real", "error"},
	} {
		t.Setenv("STRIDE_CC", test.strideCC)
		t.Setenv("CC", test.cc)
		t.Setenv("PATH", dir+"/"+strings.ReplaceAll(test.path, ":", ":"+dir+"/"))
		got := "none"
		if compiler, err := findCompiler(""); err != nil {
			got = "error"
		} else if compiler != nil {
			got = strings.TrimPrefix(compiler.command[0], dir+"/")
		}
		if got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestLinkerInAnotherPrefix(t *testing.T) {
	binutils, libraries := t.TempDir(), t.TempDir()
	writeFile(t, filepath.Join(binutils, "lib", "script"), "linked ")
	writeFile(t, filepath.Join(libraries, "libmath"), "with maths")
	writeFile(t, filepath.Join(binutils, "bin", "ld"), "#!/bin/sh\ncat "+binutils+"/lib/script $LD_LIBRARY_PATH/libmath > "+libraryName)
	t.Setenv("PATH", binutils+"/bin:"+os.Getenv("PATH"))
	t.Setenv("LD_LIBRARY_PATH", libraries)
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		if library := scripted(t, kind, "ld").libraries.get(t.Context(), ""); string(library.Object) != "linked with maths" {
			t.Errorf("got %+v", library)
		}
	})
}

func TestNoCompiler(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		if got := printedBy(t, startFake(t, kind, DefaultLimits()), act("compile", returning("x"))); got != "no compiler" {
			t.Errorf("got %q", got)
		}
	})
}

func TestLibraryOutlivesItsJob(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		runner := start(t, scripted(t, kind, "sleep 0.1"), DefaultLimits())
		printedBy(t, runner, act("compile and leave", ""))
		if got := printedBy(t, runner, act("collect", "")); got != "9" {
			t.Errorf("got library %s", got)
		}
	})
}

func TestCompilingIsOffTheClock(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		t.Parallel()
		runner := start(t, scripted(t, kind, "sleep 2; exit 1"), Limits{Time: time.Second, Memory: 1 << 30, Output: 1 << 20})
		if got := printedBy(t, runner, act("compile", "")); !strings.Contains(got, "exit status 1") {
			t.Errorf("got %q", got)
		}
	})
}

// stamping is a compiler whose every run makes a different library.
const stamping = "sleep 0.05; echo $$ > " + libraryName

func TestIdenticalRequestsCompileOnce(t *testing.T) {
	box := scripted(t, Process, stamping)
	box.libraries.cache.dir = ""
	first, second := box.libraries.join("key", ""), box.libraries.join("key", "")
	if box.libraries.leave("key", first) {
		t.Error("a build that another request wants was given up")
	}
	if <-second.done; first != second || second.library.Object == nil {
		t.Errorf("got %+v and %+v", first.library, second.library)
	}
}

func TestCache(t *testing.T) {
	compiler := writeFile(t, filepath.Join(t.TempDir(), "cc"), "#!/bin/sh\n"+stamping)
	config := Config{Compiler: compiler, CacheDir: t.TempDir()}
	build := func(config Config, source string) string {
		t.Helper()
		library := newSandbox(t, config).libraries.get(t.Context(), source)
		if library.Object == nil {
			t.Fatalf("got %+v", library)
		}
		return string(library.Object)
	}
	wantHit := func(when string, want bool, earlier, later string) {
		t.Helper()
		if hit := earlier == later; hit != want {
			t.Errorf("%s: hit = %v", when, hit)
		}
	}
	first := build(config, "a")
	wantHit("same source", true, first, build(config, "a"))

	entries, _ := filepath.Glob(filepath.Join(config.CacheDir, "*", "*"))
	if len(entries) != 1 {
		t.Fatalf("the cache holds %v", entries)
	}
	for _, damaged := range []string{"", strings.Repeat("\x00", 32) + first} {
		writeFile(t, entries[0], damaged)
		repaired := build(config, "a")
		wantHit("damaged entry", false, first, repaired)
		wantHit("repaired entry", true, repaired, build(config, "a"))
		first = repaired
	}

	wantHit("other source", false, first, build(config, "b"))
	wantHit("other flags", false, first, build(Config{Compiler: compiler + " -g", CacheDir: config.CacheDir}, "a"))
	writeFile(t, compiler, "#!/bin/sh\n\n"+stamping)
	wantHit("upgraded compiler", false, first, build(config, "a"))

	unwritable := Config{Compiler: compiler, CacheDir: filepath.Join(compiler, "cache")}
	wantHit("unwritable cache", false, build(unwritable, "a"), build(unwritable, "a"))
}

func TestCacheDropsWhatWasUsedLongestAgo(t *testing.T) {
	c := cache{dir: t.TempDir(), maxBytes: cacheShards * 3 * entryBlock}
	for age, key := range []string{"a1", "a2", "a3"} {
		must(c.store(key, []byte(key)))
		must(os.Chtimes(c.path(key), time.Time{}, time.Unix(int64(age+1), 0)))
	}
	c.load("a1")
	must(c.store("a4", nil))
	for key, want := range map[string]bool{"a1": true, "a2": false, "a3": true, "a4": true} {
		if _, kept := c.load(key); kept != want {
			t.Errorf("%s kept: %v", key, kept)
		}
	}
}

func TestEndlessCompileRequestsEndTheRunner(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		request := `{"compile":{"id":1,"source":"a"}}` + "\n"
		result, _ := perform(t.Context(), start(t, scripted(t, kind, "sleep 61"), DefaultLimits()), act("say", strings.Repeat(request, maxPendingCompiles+1)))
		wantEnding(t, result, protocol.Internal, "compilations at once")
	})
}

func BenchmarkColdCompile(b *testing.B) {
	need.Program(b, "cc")
	box := newSandbox(b, Config{Compiler: "cc"})
	for i := 0; b.Loop(); i++ {
		if library := box.libraries.get(b.Context(), returning(fmt.Sprint("x + ", i))); library.Object == nil {
			b.Fatal(library.Failure)
		}
	}
}
