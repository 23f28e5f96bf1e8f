package server

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stride/runtime/protocol"
	"stride/sandbox"
	"stride/server/store"
)

// dataVariable has the test binary serve that folder, so that a test can kill it.
const dataVariable = "STRIDE_TEST_SERVE"

func serveIfAsked() {
	config := DefaultConfig()
	if config.DataDir = os.Getenv(dataVariable); config.DataDir == "" {
		return
	}
	must := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	var err error
	config.Addr = "127.0.0.1:0"
	config.Course, err = BuiltInCourse()
	must(err)
	config.Sandbox, err = sandbox.New(sandbox.Config{CacheDir: filepath.Join(config.DataDir, "cache")})
	must(err)
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	server, err := Listen(ctx, config)
	must(err)
	fmt.Println(server.SignInURL())
	must(server.Serve(ctx))
	os.Exit(0)
}

func (s *site) solution() string {
	return string(s.config.Course.sheets[exerciseURL[1:]].exercise.Solution.Source)
}

func (s *site) wrongAnswer(name string) string {
	for _, file := range s.config.Course.sheets[exerciseURL[1:]].exercise.Wrong {
		if filepath.Base(file.Name) == name {
			return string(file.Source)
		}
	}
	s.t.Fatalf("yax has no wrong answer %s", name)
	return ""
}

func TestSavedWorkSurvivesAKill(t *testing.T) {
	s := startSite(t)
	s.stop()
	dir := s.config.DataDir
	process := exec.CommandContext(t.Context(), os.Args[0])
	process.Env, process.Stderr = append(os.Environ(), dataVariable+"="+dir), t.Output()
	stdout, err := process.StdoutPipe()
	check(t, err)
	check(t, process.Start())
	link, err := bufio.NewReader(stdout).ReadString('\n')
	check(t, err)

	c := newClient(t)
	c.signIn(strings.TrimSpace(link))
	c.expect(http.StatusOK, "POST", exerciseURL+"/attempts", object{"source": "package main // handed in"})
	c.expect(http.StatusOK, "PUT", firstCellURL+"/draft", object{"source": "// the last words"})
	check(t, process.Process.Kill())
	_ = process.Wait() // reports the kill

	s.start()
	c.base = s.base
	contains(t, c.get(lessonURL), "// the last words</textarea>")
	contains(t, c.get(exerciseURL), "// handed in", "Best mark 0 / 100")
}

func TestAStaleDraftIsRefused(t *testing.T) {
	s := startSite(t)
	const draft = firstCellURL + "/draft"
	contains(t, s.expect(http.StatusOK, "PUT", draft, object{"source": "one tab", "version": 0}), `"version":1`)
	contains(t, s.expect(http.StatusConflict, "PUT", draft, object{"source": "another", "version": 0}), "one tab")
	s.expect(http.StatusOK, "PUT", draft, object{"source": "another", "version": 1})
}

func TestAnUnmarkedSubmissionIsMarkedAtTheNextStart(t *testing.T) {
	s := startSite(t)
	_, err := s.server.store.Submit(t.Context(), store.Owner, "yax", s.solution())
	check(t, err)
	contains(t, s.get(exerciseURL), "Not marked yet", "costs you nothing")
	s.stop()
	s.start()
	for strings.Contains(s.get(exerciseURL), "Being marked") {
		time.Sleep(20 * time.Millisecond)
	}
	contains(t, s.get("/"), "Best mark 100 / 100")
}

func TestShutdownEndsRunnersAndGivesNoMark(t *testing.T) {
	s := startSite(t)
	looping := s.startRun(firstCellURL, object{"source": endlessLoop}).untilOutput()
	endless := strings.Replace(s.solution(), "row := 0.0", "row := 0.0; for row == 0 {}", 1)
	_, err := s.server.marker.submit(t.Context(), store.Owner, s.config.Course.exercises[0], endless)
	check(t, err)
	if children(t) == "" {
		t.Fatal("no runner is seen")
	}
	s.stop()
	looping.finish(protocol.Interrupted)
	if left := children(t); left != "" {
		t.Errorf("processes %s are left", left)
	}
	s.start()
	contains(t, s.get(exerciseURL), "Being marked")
}

// children lists the ids of the processes that this one has started.
func children(t *testing.T) string {
	lists, err := filepath.Glob("/proc/self/task/*/children")
	check(t, err)
	var ids []byte
	for _, list := range lists {
		some, _ := os.ReadFile(list) // the thread may have ended
		ids = append(ids, some...)
	}
	return string(ids)
}

func TestACourseFolderIsServed(t *testing.T) {
	dir := t.TempDir()
	if _, err := LoadCourse(dir); err == nil {
		t.Error("an empty folder was taken for a course")
	}
	check(t, os.CopyFS(filepath.Join(dir, "exercises", "my yax"), os.DirFS("../exercises/yax")))
	check(t, os.MkdirAll(filepath.Join(dir, "lessons", "mine"), 0o755))
	write := func(header string) {
		text := "+++\ntitle = 'Mine'\n" + header + "+++\n```go cell=sum\n1 * 2\n```\n"
		check(t, os.WriteFile(filepath.Join(dir, "lessons", "mine", "lesson.md"), []byte(text), 0o644))
	}
	write("exercises = ['gone']\n")
	if _, err := LoadCourse(dir); err == nil || !strings.Contains(err.Error(), `no exercise "gone"`) {
		t.Errorf("got %v", err)
	}
	write("")
	course, err := LoadCourse(dir)
	check(t, err)
	s := startSite(t, func(config *Config) { config.Course = course })
	contains(t, s.get("/"), `href="/lessons/mine"`, `href="/exercises/my%20yax"`)
	contains(t, s.get("/lessons/mine"), "1 * 2</textarea>")
	contains(t, s.get("/exercises/my%20yax"), "Your code goes here")
}
