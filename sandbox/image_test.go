//go:build linux

package sandbox

import (
	"archive/tar"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/image"
	"github.com/docker/docker/client"

	"stride/internal/need"
)

// imageSecret is a file in the test image that only Landlock keeps from a runner.
const imageSecret = "/secret"

// imported is the image of this test binary, which its child processes inherit by name.
var imported struct {
	once   sync.Once
	docker *client.Client
}

const imageVariable = "STRIDE_TEST_IMAGE"

// testImage returns an image that holds this test binary in Stride's place, and the libraries that it needs.
func testImage(t testing.TB) string {
	address := need.Engine(t)
	imported.once.Do(func() {
		if os.Getenv(imageVariable) != "" {
			return
		}
		binary, err := os.Executable()
		must(err)
		listing, err := exec.Command("ldd", binary).Output()
		must(err)
		files := map[string]string{imageBinary: binary, imageSecret: "/proc/version"}
		for _, library := range regexp.MustCompile(`/\S+`).FindAllString(string(listing), -1) {
			files[library] = library
			if dir, ok := strings.CutSuffix(library, "/libc.so.6"); ok {
				files[dir+"/libm.so.6"] = dir + "/libm.so.6"
			}
		}
		imported.docker, err = client.NewClientWithOpts(client.WithHost(address), client.WithAPIVersionNegotiation())
		must(err)
		name := fmt.Sprint("stride-test-", os.Getpid())
		importImage(imported.docker, name, files)
		must(os.Setenv(imageVariable, name))
	})
	return os.Getenv(imageVariable)
}

// importImage makes an image of files, given by their paths there and here.
func importImage(docker *client.Client, name string, files map[string]string) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for there, here := range files {
		content, err := os.ReadFile(here)
		must(err)
		must(writer.WriteHeader(&tar.Header{Name: there[1:], Mode: 0o755, Size: int64(len(content))}))
		_, err = writer.Write(content)
		must(err)
	}
	must(writer.Close())
	progress, err := docker.ImageImport(context.Background(), image.ImportSource{Source: &archive, SourceName: "-"}, name, image.ImportOptions{})
	must(err)
	defer discard(progress)
	_, err = io.Copy(io.Discard, progress)
	must(err)
}

func removeTestImage() {
	if imported.docker != nil {
		_, _ = imported.docker.ImageRemove(context.Background(), os.Getenv(imageVariable), image.RemoveOptions{Force: true})
	}
}

// containersOf lists the containers of a sandbox's image, which other packages' tests do not use.
func containersOf(t testing.TB, box *Sandbox) []container.Summary {
	t.Helper()
	ofImage := filters.NewArgs(filters.Arg("ancestor", box.config.Images.CPU))
	found, err := box.engine.client.ContainerList(context.Background(), container.ListOptions{All: true, Filters: ofImage})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// onlyContainer describes the one container that a sandbox has.
func onlyContainer(t testing.TB, box *Sandbox) container.InspectResponse {
	t.Helper()
	found := containersOf(t, box)
	if len(found) != 1 {
		t.Fatalf("there are %d containers", len(found))
	}
	details, err := box.engine.client.ContainerInspect(t.Context(), found[0].ID)
	if err != nil {
		t.Fatal(err)
	}
	return details
}

// hostPID returns the number that this machine gives to a sandbox's only runner.
func hostPID(t testing.TB, runner *Runner) int {
	t.Helper()
	if gauge, ok := runner.child.memory.(*processGauge); ok {
		return gauge.process.pid
	}
	keeper := strconv.Itoa(onlyContainer(t, runner.box).State.Pid)
	processes := machine{root: os.DirFS("/proc")}
	for _, path := range processes.numbered("[0-9]*/status") {
		if status := processes.fields(path, ":"); status["PPid"] == keeper {
			pid, err := strconv.Atoi(status["Pid"])
			must(err)
			return pid
		}
	}
	t.Fatal("the keeper has no child")
	return 0
}
