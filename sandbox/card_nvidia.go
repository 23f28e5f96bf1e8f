package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"stride/runtime/protocol"
)

const cudaVariable = "CUDA_VISIBLE_DEVICES"

var errNoNVIDIA = errors.New("no NVIDIA GPU was found: this machine has none, or its driver is not loaded")

type nvidiaListing struct{ model, uuid, device string }

// nvidiaListings describes all the machine's cards in the order of the PCI bus, even inside a container.
func (m machine) nvidiaListings() (listings []nvidiaListing) {
	paths, _ := fs.Glob(m.root, "proc/driver/nvidia/gpus/*/information")
	for _, path := range paths {
		fields := m.fields(path, ":")
		listing := nvidiaListing{fields["Model"], fields["GPU UUID"], "/dev/nvidia" + fields["Device Minor"]}
		if strings.Contains(listing.uuid, "?") {
			listing.uuid = ""
		}
		if fields["GPU Excluded"] != "Yes" {
			listings = append(listings, listing)
		}
	}
	return listings
}

// nvidiaCards finds the cards for child processes. CUDA numbers just those whose
// files a process may open, as under Slurm, and is left to say which number is which.
func (m machine) nvidiaCards() ([]card, error) {
	listings := m.nvidiaListings()
	var all []sighting
	absence := errNoNVIDIA
	if len(listings) > 0 {
		absence = errors.New("the NVIDIA GPU has no file under /dev: run nvidia-smi once, or start this container with --gpus")
	}
	for _, path := range m.numbered("dev/nvidia[0-9]*") {
		if err := m.mayUse("/" + path); err != nil {
			absence = fmt.Errorf("this user may not use the NVIDIA GPU: /%s: %w", path, err)
			continue
		}
		gpu := sighting{card: card{space: protocol.CUDA, id: strconv.Itoa(len(all))}}
		if i := slices.IndexFunc(listings, func(l nvidiaListing) bool { return l.device == "/"+path }); i >= 0 {
			gpu.uuid = listings[i].uuid
		}
		all = append(all, gpu)
	}
	if len(all) == 0 {
		return nil, absence
	}
	chosen, err := m.visible(cudaVariable, all)
	return cardsOf(chosen), err
}

// nvidiaCardsForEngine finds the cards for containers. The engine knows them
// by UUID or by their order on the bus, and the supervisor needs no right to them.
func (m machine) nvidiaCardsForEngine() ([]card, error) {
	listings := m.nvidiaListings()
	if len(listings) == 0 {
		return nil, errNoNVIDIA
	}
	var all []sighting
	for i, listing := range listings {
		all = append(all, sighting{card{space: protocol.CUDA, id: cmp.Or(listing.uuid, strconv.Itoa(i))}, listing.uuid})
	}
	// By default CUDA numbers unlike cards fastest first, by a rule of its own.
	list, _ := m.getenv(cudaVariable)
	order, _ := m.getenv("CUDA_DEVICE_ORDER")
	byIndex := slices.ContainsFunc(strings.Split(list, ","), func(entry string) bool {
		_, err := strconv.ParseUint(strings.TrimSpace(entry), 10, 0)
		return err == nil
	})
	unlike := slices.ContainsFunc(listings, func(l nvidiaListing) bool { return l.model != listings[0].model })
	if byIndex && unlike && order != "PCI_BUS_ID" {
		return nil, fmt.Errorf("%s=%q is ambiguous among unlike GPUs: list UUIDs, or set CUDA_DEVICE_ORDER=PCI_BUS_ID", cudaVariable, list)
	}
	chosen, err := m.visible(cudaVariable, all)
	return cardsOf(chosen), err
}
