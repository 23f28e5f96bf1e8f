package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/client"

	"stride/runtime/protocol"
)

// runnerLabel marks the containers of every Stride. Its value is the space.
const runnerLabel = "stride.runner"

// An engine is the Docker engine on which a sandbox runs its containers.
type engine struct {
	client     *client.Client
	images     Images
	cores      int
	clockAhead time.Duration // of this machine's
	background func(task func())
}

// connect checks that the engine can hold a runner as it must.
func connect(config Config, background func(task func())) (*engine, error) {
	options := []client.Opt{client.FromEnv, client.WithAPIVersionNegotiation()}
	if config.Engine != "" {
		options = []client.Opt{client.WithHost(config.Engine), client.WithAPIVersionNegotiation()}
	}
	docker, err := client.NewClientWithOpts(options...)
	if err != nil {
		return nil, fmt.Errorf("the Docker engine's address: %w", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), engineTime)
	defer cancel()
	info, err := docker.Info(ctx)
	if err != nil {
		return nil, fmt.Errorf("the container sandbox needs a Docker engine: %w", err)
	}
	// The engine would only warn, and run the container without them.
	if !info.MemoryLimit || !info.CPUCfsQuota || !info.PidsLimit {
		return nil, errors.New("the Docker engine cannot limit memory, CPU and processes; a rootless one needs those cgroup v2 controllers delegated")
	}
	cores := min(cmp.Or(config.ContainerCores, uint(runtime.GOMAXPROCS(0))), uint(info.NCPU))
	e := &engine{client: docker, images: config.Images, cores: int(cores), background: background}
	if now, err := time.Parse(time.RFC3339Nano, info.SystemTime); err == nil {
		e.clockAhead = time.Until(now)
	}
	return e, nil
}

// imageFor returns the image for a space, and the Dockerfile's target that makes it.
func (e *engine) imageFor(space protocol.Space) (image, target string) {
	switch space {
	case protocol.CUDA:
		return e.images.CUDA, "cuda-worker"
	case protocol.HIP:
		return e.images.HIP, "hip-worker"
	default:
		return e.images.CPU, "cpu-worker"
	}
}

func (e *engine) checkImage(space protocol.Space) error {
	ctx, cancel := context.WithTimeout(context.Background(), engineTime)
	defer cancel()
	image, _ := e.imageFor(space)
	_, err := e.client.ImageInspect(ctx, image)
	if errdefs.IsNotFound(err) {
		return e.imageError(space, "is missing")
	}
	return nil // any other failure may pass, and starting a container reports it
}

// An imageError says that a space's image must be built.
type imageError struct{ image, target, trouble string }

func (e *imageError) Error() string {
	return fmt.Sprintf("the image %[1]s %[2]s; build it in Stride's source with `docker build --target %[3]s --tag %[1]s .`", e.image, e.trouble, e.target)
}

func (e *engine) imageError(space protocol.Space, trouble string) error {
	image, target := e.imageFor(space)
	return &imageError{image, target, trouble}
}

// remove ends a container, and waits until it is gone. What it misses, a sweep finds.
func (e *engine) remove(id string) {
	ctx, cancel := context.WithTimeout(context.Background(), engineTime)
	defer cancel()
	err := e.client.ContainerRemove(ctx, id, container.RemoveOptions{Force: true, RemoveVolumes: true})
	if errdefs.IsConflict(err) { // the engine is already at it
		removed, failed := e.client.ContainerWait(ctx, id, container.WaitConditionRemoved)
		select {
		case <-removed:
		case <-failed: //nolint:errcheck // it is gone already, or left to a sweep
		}
	}
}

// sweepUntil sweeps at once, and then from time to time.
func (e *engine) sweepUntil(ctx context.Context) {
	for {
		e.sweep(2 * engineTime)
		select {
		case <-time.After(engineTime):
		case <-ctx.Done():
			return
		}
	}
}

// sweep removes the orphans of any Stride. A container that is running is no orphan, since
// its keeper exits with its supervisor. That leaves those whose supervisor died before it
// could start them, which startTime tells from those about to start, and an engine's own crash.
func (e *engine) sweep(startTime time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), engineTime)
	defer cancel()
	found, _ := e.client.ContainerList(ctx, container.ListOptions{All: true, Filters: filters.NewArgs(filters.Arg("label", runnerLabel))})
	for _, c := range found {
		age := time.Since(time.Unix(c.Created, 0)) + e.clockAhead
		if c.State == container.StateExited || c.State == container.StateDead || c.State == container.StateCreated && age > startTime {
			// Without force, the engine spares one that has started since.
			_ = e.client.ContainerRemove(ctx, c.ID, container.RemoveOptions{RemoveVolumes: true})
		}
	}
}
