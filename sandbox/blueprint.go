package sandbox

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/docker/docker/api/types/container"

	"stride/runtime/protocol"
)

const (
	// imageBinary is where the Dockerfile puts Stride.
	imageBinary = "/usr/local/bin/stride"
	nobody      = "65534:65534"
)

// blueprint describes a runner's container: everything that it may have is here.
func (e *engine) blueprint(spec spec) (*container.Config, *container.HostConfig, error) {
	space := spec.card.space
	brief, err := json.Marshal(keeperBrief{Space: space, Probe: spec.probe})
	if err != nil {
		return nil, nil, err
	}
	image, _ := e.imageFor(space)
	config := &container.Config{
		Image:       image,
		Entrypoint:  []string{imageBinary, keeperName, string(brief)},
		Env:         []string{fmt.Sprint("GOMAXPROCS=", e.cores)},
		User:        nobody,
		WorkingDir:  "/",
		Labels:      map[string]string{runnerLabel: string(space)},
		Healthcheck: &container.HealthConfig{Test: []string{"NONE"}},
		// The keeper's input ends when the supervisor's connection does.
		OpenStdin: true, StdinOnce: true,
		AttachStdin: true, AttachStdout: true, AttachStderr: true,
		NetworkDisabled: true,
	}
	host := &container.HostConfig{
		AutoRemove:     true,
		Init:           new(false),
		LogConfig:      container.LogConfig{Type: "none"}, // a learner's output is not the engine's to keep
		NetworkMode:    "none",
		IpcMode:        container.IPCModePrivate,
		ReadonlyRootfs: true,
		CapDrop:        []string{"ALL"},
		SecurityOpt:    []string{"no-new-privileges"},
		Resources: container.Resources{
			Memory:     spec.memory,
			MemorySwap: spec.memory, // the two together, so no swap
			NanoCPUs:   int64(e.cores) * 1e9,
			PidsLimit:  new(int64(containerTasks + tasksPerCore*e.cores)),
		},
	}
	if space.NeedsGPU() {
		host.Tmpfs = map[string]string{"/tmp": fmt.Sprint("mode=1777,size=", scratchBytes)}
	}

	// NVIDIA's images ask for every card, and get them wherever NVIDIA's runtime is the default.
	nvidiaCards := "void"
	switch {
	case spec.probe: // it gets no card
	case space == protocol.CUDA:
		nvidiaCards = spec.card.id
		host.DeviceRequests = []container.DeviceRequest{{Driver: "nvidia", DeviceIDs: []string{spec.card.id}, Capabilities: [][]string{{"gpu", "compute"}}}}
	case space == protocol.HIP:
		for _, device := range spec.card.files {
			group, err := groupOf(device)
			if err != nil {
				return nil, nil, err
			}
			host.Devices = append(host.Devices, container.DeviceMapping{PathOnHost: device, PathInContainer: device, CgroupPermissions: "rw"})
			host.GroupAdd = slices.Compact(append(host.GroupAdd, group))
		}
	}
	config.Env = append(config.Env, "NVIDIA_VISIBLE_DEVICES="+nvidiaCards)
	return config, host, nil
}
