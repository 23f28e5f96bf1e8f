package sandbox

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

// withCards is a machine that has three NVIDIA cards and three AMD cards.
func withCards() fstest.MapFS {
	files := fstest.MapFS{"dev/nvidiactl": {}, "dev/nvidia-uvm": {}, "dev/kfd": {}}
	write := func(path, format string, args ...any) {
		files[path] = &fstest.MapFile{Data: fmt.Appendf(nil, format, args...)}
	}
	for i, uuid := range []string{"GPU-aa11", "GPU-ab22", "GPU-cc33"} {
		write(fmt.Sprintf("proc/driver/nvidia/gpus/0000:0%d:00.0/information", i),
			"Model: \t\t NVIDIA H100\nGPU UUID: \t %s\nBus Location: \t 0000:0%d:00.0\nDevice Minor: \t %[2]d\nGPU Excluded:\t No\n", uuid, i)
		write(fmt.Sprint("dev/nvidia", i), "")
	}
	write("sys/class/kfd/kfd/topology/nodes/0/properties", "cpu_cores_count 64\nsimd_count 0\ndrm_render_minor 0\n")
	for i, node := range []int{2, 9, 10} {
		write(fmt.Sprintf("sys/class/kfd/kfd/topology/nodes/%d/properties", node),
			"cpu_cores_count 0\nsimd_count 416\ndrm_render_minor %d\nunique_id %d\n", 128+i, uint64(0xdeadbeef00000000)+uint64(i))
		write(fmt.Sprint("dev/dri/renderD", 128+i), "")
	}
	return files
}

func TestFindingCards(t *testing.T) {
	nvidia, forEngine := machine.nvidiaCards, machine.nvidiaCardsForEngine
	amd := func(m machine) ([]card, error) { return m.amdCards(false) }
	without := func(prefix string) func(fstest.MapFS) {
		return func(files fstest.MapFS) {
			for path := range files {
				if strings.HasPrefix(path, prefix) {
					delete(files, path)
				}
			}
		}
	}
	rewrite := func(old, replacement string) func(fstest.MapFS) {
		return func(files fstest.MapFS) {
			file := files["proc/driver/nvidia/gpus/0000:01:00.0/information"]
			file.Data = []byte(strings.Replace(string(file.Data), old, replacement, 1))
		}
	}
	for i, test := range []struct {
		find        func(machine) ([]card, error)
		change      func(fstest.MapFS)
		env, denied string
		want        string // the cards, or the start of the error
	}{
		{find: nvidia, want: "0 1 2"},
		{find: nvidia, env: "CUDA_VISIBLE_DEVICES=2,0", want: "2 0"},
		{find: nvidia, env: "CUDA_VISIBLE_DEVICES=1,-1,0", want: "1"},
		{find: nvidia, env: "CUDA_VISIBLE_DEVICES=1,1", want: "1"},
		{find: nvidia, env: "CUDA_VISIBLE_DEVICES=GPU-c,GPU-ab22,GPU-a", want: "GPU-cc33 GPU-ab22"},
		{find: nvidia, env: "CUDA_VISIBLE_DEVICES=MIG-1,MIG-2", want: "MIG-1 MIG-2"},
		{find: nvidia, env: "CUDA_VISIBLE_DEVICES=", want: `CUDA_VISIBLE_DEVICES="" hides every GPU`},
		{find: nvidia, env: "CUDA_VISIBLE_DEVICES=3", want: `CUDA_VISIBLE_DEVICES="3" hides every GPU`},
		{find: nvidia, env: "CUDA_VISIBLE_DEVICES=GPU-ff", want: `CUDA_VISIBLE_DEVICES="GPU-ff" hides`},
		{find: nvidia, env: "CUDA_VISIBLE_DEVICES=GPU-ff", change: without("proc"), want: "GPU-ff"},
		{find: nvidia, denied: "/dev/nvidia0", want: "0 1"},
		{find: nvidia, denied: "/dev/nvidia", want: "this user may not use the NVIDIA GPU"},
		{find: nvidia, change: without("dev"), want: "the NVIDIA GPU has no file under /dev"},
		{find: nvidia, change: without(""), want: "no NVIDIA GPU was found"},

		{find: forEngine, change: without("dev"), want: "GPU-aa11 GPU-ab22 GPU-cc33"},
		{find: forEngine, change: rewrite("ab22", "????"), want: "GPU-aa11 1 GPU-cc33"},
		{find: forEngine, env: "CUDA_VISIBLE_DEVICES=2", want: "GPU-cc33"},
		{find: forEngine, env: "CUDA_VISIBLE_DEVICES=2", change: rewrite("H100", "T4"), want: `CUDA_VISIBLE_DEVICES="2" is ambiguous`},
		{find: forEngine, env: "CUDA_VISIBLE_DEVICES=2 CUDA_DEVICE_ORDER=PCI_BUS_ID", change: rewrite("H100", "T4"), want: "GPU-cc33"},
		{find: forEngine, change: without("proc"), want: "no NVIDIA GPU was found"},

		{find: amd, want: "0:128 1:129 2:130"},
		{find: amd, env: "ROCR_VISIBLE_DEVICES=2,GPU-DEADBEEF00000001", want: "2:130 GPU-deadbeef00000001:129"},
		{find: amd, env: "ROCR_VISIBLE_DEVICES=2,1 HIP_VISIBLE_DEVICES=0", want: "2:130"},
		{find: amd, env: "CUDA_VISIBLE_DEVICES=1", want: "1:129"},
		{find: amd, env: "CUDA_VISIBLE_DEVICES=1 HIP_VISIBLE_DEVICES=2", want: "2:130"},
		{find: amd, env: "ROCR_VISIBLE_DEVICES=2 HIP_VISIBLE_DEVICES=2", want: `HIP_VISIBLE_DEVICES="2" hides every GPU`},
		{find: amd, env: "ROCR_VISIBLE_DEVICES=", want: `ROCR_VISIBLE_DEVICES="" hides every GPU`},
		{find: amd, denied: "/dev/dri/renderD128", want: "0:129 1:130"},
		{find: amd, denied: "/dev/kfd", want: "this user may not use the AMD GPU: /dev/kfd"},
		{find: amd, change: without("dev/kfd"), want: "no AMD GPU was found: there is no /dev/kfd"},
		{find: amd, change: without("sys"), want: "no AMD GPU was found: the amdgpu driver lists none"},
	} {
		files := withCards()
		if test.change != nil {
			test.change(files)
		}
		cards, err := test.find(machine{
			root: files,
			getenv: func(name string) (string, bool) {
				for setting := range strings.FieldsSeq(test.env) {
					if value, ok := strings.CutPrefix(setting, name+"="); ok {
						return value, true
					}
				}
				return "", false
			},
			mayUse: func(device string) error {
				if test.denied != "" && strings.HasPrefix(device, test.denied) {
					return fs.ErrPermission
				}
				return nil
			},
		})
		var found []string
		for _, card := range cards {
			found = append(found, card.id+strings.Replace(card.files[1], "/dev/dri/renderD", ":", 1))
		}
		if got := strings.Join(found, " "); got != test.want && (err == nil || !strings.HasPrefix(err.Error(), test.want)) {
			t.Errorf("case %d (%s): got %q and %v, want %s", i, test.env, got, err, test.want)
		}
	}
}
