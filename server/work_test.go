package server

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"stride/internal/need"
	"stride/runtime/protocol"
	"stride/sandbox"
)

// dataVariable has the test binary serve that folder, so that a test can kill it.
const dataVariable, databaseVariable = "STRIDE_TEST_SERVE", "STRIDE_TEST_DATABASE"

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
	config.Addr, config.CourseDir, config.DatabaseURL = "127.0.0.1:0", testCourse, os.Getenv(databaseVariable)
	config.Sandbox, err = sandbox.New(sandbox.Config{CacheDir: filepath.Join(config.DataDir, "cache")})
	must(err)
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	server, err := Listen(ctx, config)
	must(err)
	fmt.Println(server.URL())
	must(server.Serve(ctx))
	os.Exit(0)
}

func TestSavedWorkSurvivesAKill(t *testing.T) {
	s := startSite(t)
	s.stop()
	process := exec.CommandContext(t.Context(), os.Args[0])
	process.Env, process.Stderr = append(os.Environ(), dataVariable+"="+s.config.DataDir, databaseVariable+"="+s.config.DatabaseURL), t.Output()
	stdout, err := process.StdoutPipe()
	check(t, err)
	check(t, process.Start())
	address, err := bufio.NewReader(stdout).ReadString('\n')
	check(t, err)

	// Cookies do not tell ports apart, so the session goes along.
	s.base = strings.TrimSpace(address)
	s.expect(http.StatusOK, "PUT", firstCellURL+"/draft", object{"source": "// the last words"})
	s.expect(http.StatusOK, "POST", exerciseURL+"/attempts", object{"source": s.solution()})
	check(t, process.Process.Kill())
	_ = process.Wait() // reports the kill

	s.start()
	s.base = s.server.URL()
	contains(t, s.get(lessonURL), "// the last words</textarea>")
	contains(t, s.awaitMarks(exerciseURL), "100 / 100")
}

func TestAStaleDraftIsRefusedAndKept(t *testing.T) {
	s := startSite(t)
	const draft = firstCellURL + "/draft"
	contains(t, s.expect(http.StatusOK, "PUT", draft, object{"source": "one tab", "version": 0}), `"version":1`)
	contains(t, s.expect(http.StatusConflict, "PUT", draft, object{"source": "another", "version": 0}), "one tab")
	contains(t, s.get(firstCellURL+"/history"), "another")
	s.expect(http.StatusOK, "PUT", draft, object{"source": "another", "version": 1})
}

func TestShutdownEndsRunnersAndGivesNoMark(t *testing.T) {
	before := children(t) // the shared browser
	started := func() []string {
		return slices.DeleteFunc(children(t), func(id string) bool { return slices.Contains(before, id) })
	}
	s := startSite(t)
	looping := s.startRun(firstCellURL, object{"source": endlessLoop}).untilOutput()
	endless := strings.Replace(s.solution(), "row := 0.0", "row := 0.0; for row == 0 {}", 1)
	s.expect(http.StatusOK, "POST", exerciseURL+"/attempts", object{"source": endless})
	eventually(t, "the marking's runners", func() bool { return len(started()) > 1 })
	s.stop()
	looping.finish(protocol.Interrupted)
	if left := started(); len(left) > 0 {
		t.Errorf("processes %s are left", left)
	}
	s.start()
	contains(t, s.get(exerciseURL), "Being marked")
}

// children lists the ids of the processes that this one has started.
func children(t *testing.T) []string {
	lists, err := filepath.Glob("/proc/self/task/*/children")
	check(t, err)
	var ids []byte
	for _, list := range lists {
		some, _ := os.ReadFile(list) // the thread may have ended
		ids = append(ids, some...)
	}
	return strings.Fields(string(ids))
}

// validateNotebook has Jupyter's own library check a file against its schema.
func validateNotebook(t *testing.T, text string) {
	t.Helper()
	const python = "/usr/bin/python3" // the one that sees Debian's python3-nbformat
	need.NoError(t, exec.Command(python, "-c", "import importlib.util, sys; sys.exit(not importlib.util.find_spec('nbformat'))").Run())
	command := exec.Command(python, "-W", "error::FutureWarning", "-c", "import json, sys, nbformat; nbformat.validate(json.load(sys.stdin), version=4, version_minor=5)")
	command.Stdin = strings.NewReader(text)
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}

func TestExportsValidateAndComeBack(t *testing.T) {
	s := startSite(t)
	s.needCompiler()
	const chart = "import \"stride/runtime/chart\"\nprintln(\"to stderr\")\n" +
		"plot := chart.Bandwidth(\"T\", \"rows\")\nplot.Add(\"a\", 1, par.NewTimer().Bandwidth(8))\nplot.Show()\n// %% not a marker"
	s.runOriginal(protocol.Panicked, "bad-index")
	s.expect(http.StatusOK, "PUT", lessonURL+"/cells/handles/draft", object{"source": chart})
	s.run(protocol.OK, lessonURL+"/cells/handles", chart)
	exported := s.get(lessonURL + "/export?as=ipynb")
	contains(t, exported, `"stdout"`, `"stderr"`, `"display_data"`, `"error"`, "image/svg+xml", "## Running a cell", "| Execution space |", "Kokkos::View")
	validateNotebook(t, exported)

	sources := func(notebook string) string {
		var file struct {
			Cells []struct {
				Type   string `json:"cell_type"`
				Source string
			}
		}
		check(t, json.Unmarshal([]byte(s.get(notebook+"/export?as=ipynb")), &file))
		return fmt.Sprint(file)
	}
	windows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	for _, copied := range []string{
		s.post(lessonURL + "/copy"),
		s.send(classURL1+"/notebooks/import", upload{"a.ipynb", windows(exported)}),
		s.send(classURL1+"/notebooks/import", upload{"a.go", windows(s.get(lessonURL + "/export?as=go"))}),
	} {
		if got, want := sources(copied), sources(lessonURL); got != want {
			t.Errorf("%s differs from the lesson:\n%s\n%s", copied, got, want)
		}
	}
	empty := s.send(classURL1+"/notebooks/import", upload{"e.ipynb", `{"nbformat": 4, "cells": []}`})
	validateNotebook(t, s.get(empty+"/export?as=ipynb"))
	for file, want := range map[string]string{
		"{\n\"cells\": [,": "line 2", `{"nbformat": 3}`: "nbformat 4", " ": "empty", "\xff\x00": "UTF-8",
		`{"nbformat": 4, "metadata": {"kernelspec": {"language": "python"}}}`: "in python",
	} {
		contains(t, s.expect(http.StatusBadRequest, "POST", classURL1+"/notebooks/import", upload{"bad", file}), want)
	}
}

func TestSearchFindsAnswersLessonsAndTheAPI(t *testing.T) {
	s := startSite(t)
	for query, want := range map[string]string{
		"why+does+my+kernel+not+see+the+mirror": "answers/stale-mirror",
		"cache+lines":                           "lessons/views-and-spaces#the-experiment",
		"par.DeepCopy":                          "api/par#DeepCopy",
	} {
		if first := match(t, `<h2><a href="/classes/1/([^"]*)"`, s.get(classURL1+"/search?q="+query)); first != want {
			t.Errorf("%s first finds %s", query, first)
		}
	}
	contains(t, s.get(classURL1+"/search?q=xylophone"), "Nothing has those words")
	contains(t, s.get(classURL1+"/api/par"), `id="DeepCopy"`)
}

func TestATrackNarrowsTheCourse(t *testing.T) {
	s := startSite(t, withCourse(t, map[string]string{
		"lessons/course.toml":     "[[track]]\nname = 'day'\ntitle = 'One day'\nlessons = ['short']",
		"lessons/short/lesson.md": "+++\ntitle = 'Short'\n+++\n",
		"lessons/long/lesson.md":  "+++\ntitle = 'Long'\nexercises = ['yax']\n+++\n",
	}))
	contains(t, s.get(classURL1), "Short", "Long", "inner product")
	s.post(classURL1+"/settings", "name", "C", "time-zone", "UTC", "track", "day")
	contains(t, s.get(classURL1), "Short")
	lacks(t, s.get(classURL1)+s.get(classURL1+"/gradebook"), "Long", "yax")
}
