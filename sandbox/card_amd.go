package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"

	"stride/runtime/protocol"
)

// amdCompute is the file through which all AMD cards take work.
const amdCompute = "/dev/kfd"

// amdCards finds the cards in the order in which ROCm numbers them.
// For containers the files need only exist, since the engine opens them.
func (m machine) amdCards(forEngine bool) ([]card, error) {
	check := func(device string) error {
		_, err := fs.Stat(m.root, device[1:])
		if err == nil && !forEngine {
			err = m.mayUse(device)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("no AMD GPU was found: there is no %s, so this machine has none, or the amdgpu driver is not loaded", device)
		} else if err != nil {
			return fmt.Errorf("this user may not use the AMD GPU: %s: %w; join the group that owns it, usually render", device, err)
		}
		return nil
	}
	if err := check(amdCompute); err != nil {
		return nil, err
	}

	var all []sighting
	absence := errors.New("no AMD GPU was found: the amdgpu driver lists none")
	for _, path := range m.numbered("sys/class/kfd/kfd/topology/nodes/*/properties") {
		fields := m.fields(path, " ")
		if units, _ := strconv.Atoi(fields["simd_count"]); units == 0 {
			continue // a CPU
		}
		renderNode := "/dev/dri/renderD" + fields["drm_render_minor"]
		gpu := sighting{card: card{space: protocol.HIP, files: [2]string{amdCompute, renderNode}}}
		if err := check(renderNode); err != nil {
			absence = err
			continue
		}
		if unique, _ := strconv.ParseUint(fields["unique_id"], 10, 64); unique != 0 {
			gpu.uuid = fmt.Sprintf("GPU-%016x", unique)
		}
		gpu.id = strconv.Itoa(len(all))
		all = append(all, gpu)
	}
	if len(all) == 0 {
		return nil, absence
	}

	// ROCm's lower layer filters first. HIP numbers what is left, and heeds one variable.
	chosen, err := m.visible("ROCR_VISIBLE_DEVICES", all)
	for _, variable := range []string{"HIP_VISIBLE_DEVICES", cudaVariable, "GPU_DEVICE_ORDINAL"} {
		if _, set := m.getenv(variable); set && err == nil {
			chosen, err = m.visible(variable, chosen)
			break
		}
	}
	return cardsOf(chosen), err
}
