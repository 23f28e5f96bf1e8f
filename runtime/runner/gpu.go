package runner

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"sync"

	"stride/runtime/backend/gpu"
	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// A card is the GPU of a runner that was started for one.
type card struct {
	space protocol.Space
	open  func() (*gpu.Device, error)
	// device and info are set once a job has begun on it.
	device *gpu.Device
	info   protocol.Device
	// balloon is held during a job that asks for one.
	balloon *gpu.Balloon
}

// startCard begins to start the GPU before the first job, since that takes longer than most programs do.
func startCard() *card {
	space := protocol.Space(os.Getenv("STRIDE_SPACE"))
	c := &card{space: space, open: sync.OnceValues(func() (*gpu.Device, error) { return gpu.Open(space) })}
	if space.NeedsGPU() {
		go func() { _, _ = c.open() }() // a job asks again, and gets the error
	}
	return c
}

func (r *runner) attachGPU(job *protocol.Job, config *core.Config) *protocol.Result {
	if job.Space != r.card.space {
		return new(failed(fmt.Errorf("this runner was not started for the space %s", job.Space)))
	}
	device, err := r.card.open()
	if err == nil {
		r.card.info, err = device.Enter()
	}
	if err != nil {
		return new(unavailable(fmt.Errorf("the space %s does not work here: %w\nTry --space sim, a simulated GPU that runs anywhere", job.Space, err)))
	}
	if bytes := job.Conditions.GPUBalloonBytes; bytes > 0 {
		if r.card.balloon, err = gpu.Inflate(job.Space, bytes, false); err != nil {
			return new(unavailable(fmt.Errorf("no balloon: %w", err)))
		}
	}
	r.card.device = device
	device.Terms = gpu.Terms{AllowNative: job.AllowNative, MemoryCap: cmp.Or(job.DeviceMemoryLimit, math.MaxInt64), WhenFull: protocol.MemoryLimit}
	if job.Kind == protocol.Exam {
		device.WhenFull = protocol.Unavailable // which costs no mark
	}
	r.host.UseGPU(device)
	r.machine.Offload = r.host.Offload
	config.GPU, config.DeviceMemoryLimit, config.Interpreted = device, device.MemoryCap, nil
	return nil
}

// leave ends a job on the GPU, which must be idle when it goes to the next. Kernels are left running if the host's code failed.
func (c *card) leave(result *protocol.Result) {
	if c.device == nil {
		return
	}
	result.Device = new(c.info)
	defer func() {
		_ = recover() // the job has its failure already
		if c.balloon != nil && !c.device.Lost {
			c.device.Lost, c.balloon = c.balloon.Close() != nil, nil
		}
		result.Device.Lost = c.device.Lost
	}()
	c.device.Drain()
}

// lost says that only the end of this process can free the GPU.
func (c *card) lost() bool { return c.device != nil && c.device.Lost }
