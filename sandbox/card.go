package sandbox

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"stride/runtime/protocol"
)

// A card is the GPU that a runner may use. With a space that needs none, it is no GPU.
type card struct {
	space protocol.Space
	// id is the value for CUDA_VISIBLE_DEVICES or ROCR_VISIBLE_DEVICES: an index or a UUID. If empty it is the first GPU.
	id string
	// files are an AMD card's devices: /dev/kfd, and its own under /dev/dri.
	files [2]string
}

func (c card) String() string { return fmt.Sprintf("%s device %s", c.space, c.id) }

// A machine is where cards are looked for. Only the kernel's files are read: loading
// a driver is slow, and a faulty card could then take the supervisor with it.
type machine struct {
	root   fs.FS
	getenv func(name string) (value string, set bool)
	mayUse func(device string) error
}

// findCards lists the cards that this sandbox's runners may use, or says why there are none.
func (s *Sandbox) findCards(m machine, space protocol.Space) (cards []card, err error) {
	switch {
	case space == protocol.HIP:
		cards, err = m.amdCards(s.engine != nil)
	case s.engine != nil:
		cards, err = m.nvidiaCardsForEngine()
	default:
		cards, err = m.nvidiaCards()
	}
	if err == nil && s.engine != nil {
		err = s.engine.checkImage(space)
	}
	if err != nil {
		return nil, err
	}
	return cards, nil
}

// A sighting is a GPU as the kernel lists it.
type sighting struct {
	card
	uuid string // empty if unknown
}

// visible applies a variable such as CUDA_VISIBLE_DEVICES, if it is set. As in both vendors' runtimes,
// an entry is an index or the start of just one UUID, and the list ends before the first that is neither.
func (m machine) visible(variable string, all []sighting) ([]sighting, error) {
	list, set := m.getenv(variable)
	if !set {
		return all, nil
	}
	var chosen []sighting
	for entry := range strings.SplitSeq(list, ",") {
		gpu, ok := pick(strings.TrimSpace(entry), all)
		if !ok || slices.Contains(chosen, gpu) {
			break
		}
		chosen = append(chosen, gpu)
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("%s=%q hides every GPU", variable, list)
	}
	return chosen, nil
}

func pick(entry string, all []sighting) (gpu sighting, ok bool) {
	if index, err := strconv.Atoi(entry); err == nil {
		if index < 0 || index >= len(all) {
			return sighting{}, false
		}
		return all[index], true
	}
	if !strings.HasPrefix(entry, "GPU-") && !strings.HasPrefix(entry, "MIG-") {
		return sighting{}, false
	}
	var matches []sighting
	for _, gpu := range all {
		if strings.HasPrefix(strings.ToLower(gpu.uuid), strings.ToLower(entry)) {
			matches = append(matches, gpu)
		}
	}
	// Only NVIDIA's driver knows its MIG instances, and the UUID of a card that it has not yet woken.
	unknowable := strings.HasPrefix(entry, "MIG-") || slices.ContainsFunc(all, func(gpu sighting) bool { return gpu.uuid == "" })
	switch {
	case len(matches) == 1:
		gpu = matches[0]
		gpu.id = gpu.uuid
		return gpu, true
	case len(matches) == 0 && unknowable && all[0].space == protocol.CUDA:
		return sighting{card: card{space: protocol.CUDA, id: entry}}, true
	}
	return sighting{}, false
}

func cardsOf(gpus []sighting) (cards []card) {
	for _, gpu := range gpus {
		cards = append(cards, gpu.card)
	}
	return cards
}

// fields reads a file that has a name and a value on each line.
func (m machine) fields(path, separator string) map[string]string {
	text, _ := fs.ReadFile(m.root, path) // the kernel hides a card that this process may not use
	fields := map[string]string{}
	for line := range strings.Lines(string(text)) {
		name, value, _ := strings.Cut(line, separator)
		fields[name] = strings.TrimSpace(value)
	}
	return fields
}

// numbered lists the paths that match a pattern, with 2 before 10.
func (m machine) numbered(pattern string) []string {
	paths, _ := fs.Glob(m.root, pattern)
	slices.SortFunc(paths, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	return paths
}
