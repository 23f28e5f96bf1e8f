package omp

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxCPUs bounds an interval's length, and all the CPUs that a list names.
const maxCPUs = 1 << 16

var errPlaces = errors.New("want threads, cores, ll_caches, numa_domains, sockets, or a list such as {0,1},{2,3} or {0:2}:4:2")

// parsePlaces reads OMP_PLACES, and drops the CPUs that this process may not use.
func parsePlaces(text string, machine Machine) ([][]int, error) {
	if abstract := regexp.MustCompile(`^([a-z_]+)(?:\(([1-9]\d{0,5})\))?$`).FindStringSubmatch(text); abstract != nil {
		places := machine.places(abstract[1])
		if places == nil {
			return nil, errPlaces
		}
		if count, err := strconv.Atoi(abstract[2]); err == nil {
			places = places[:min(count, len(places))]
		}
		return places, nil
	}

	listed, ok := parseList(text, func(item string) ([]int, bool) {
		inner, isSet := strings.CutPrefix(item, "{")
		if !isSet {
			return parseCPU(item)
		}
		cpus, ok := parseList(strings.TrimSuffix(inner, "}"), parseCPU)
		return slices.Concat(cpus...), ok
	})
	if !ok {
		return nil, errPlaces
	}
	var places [][]int
	for _, place := range listed {
		if place = machine.usable(place); len(place) > 0 {
			places = append(places, place)
		}
	}
	if places == nil {
		return nil, errors.New("this process may use none of those CPUs")
	}
	return places, nil
}

func parseCPU(text string) ([]int, bool) {
	cpu, err := strconv.Atoi(text)
	return []int{cpu}, err == nil
}

// parseList reads items of the form first[:length[:stride]] or !excluded. The grammar
// is the same for the places in a list and for the CPUs in a place.
func parseList(text string, parseFirst func(string) ([]int, bool)) (list [][]int, ok bool) {
	item := regexp.MustCompile(`^(!?)(\{[^{}]+\}|\d{1,6})(?::([1-9]\d{0,5})(?::(-?\d{1,6}))?)?(?:,|$)`)
	for named := 0; text != ""; {
		parts := item.FindStringSubmatch(text)
		if parts == nil {
			return nil, false
		}
		text = text[len(parts[0]):]
		first, ok := parseFirst(parts[2])
		length, stride := numberOr(parts[3], 1), numberOr(parts[4], 1)
		if named += length * len(first); !ok || named > maxCPUs {
			return nil, false
		}
		if parts[1] == "!" {
			list = slices.DeleteFunc(list, func(other []int) bool { return slices.Equal(other, first) })
			continue
		}
		for step := range length {
			shifted := slices.Clone(first)
			for i := range shifted {
				shifted[i] += step * stride
			}
			list = append(list, shifted)
		}
	}
	return list, true
}

func numberOr(text string, otherwise int) int {
	if number, err := strconv.Atoi(text); err == nil {
		return number
	}
	return otherwise
}
