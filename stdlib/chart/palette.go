package chart

import (
	"slices"
	"strconv"
	"strings"
)

// A palette lists what a chart must tell apart, in the order in which looks are given out.
type palette struct {
	groups []string // the levels of By
	layers []string // the keys of the layers without groups
}

// layerKeys is each layer's name or, for the unnamed, its place among them. A layer with groups has none.
func layerKeys(layers []layer) []string {
	keys, unnamed := make([]string, len(layers)), 0
	for i, l := range layers {
		switch {
		case l.by != "":
		case l.name != "":
			keys[i] = "named " + l.name
		default:
			keys[i], unnamed = strconv.Itoa(unnamed), unnamed+1
		}
	}
	return keys
}

// sharePalettes gives each chart its palette. Charts side by side that have a group,
// or a named layer, in common share one, so that it looks the same in all of them.
func sharePalettes(builders []*builder) {
	groups, layers := make([][]string, len(builders)), make([][]string, len(builders))
	for i, b := range builders {
		groups[i] = b.groups.levels
		layers[i] = union(nil, slices.DeleteFunc(layerKeys(b.layers), func(key string) bool { return key == "" }))
	}
	sharedGroups := pool(groups, func(i, j int, level string) bool {
		// Block 1 has nothing to do with distance 1.
		return !builders[i].groups.numeric || strings.EqualFold(builders[i].groupColumn(), builders[j].groupColumn())
	})
	sharedLayers := pool(layers, func(_, _ int, key string) bool { return strings.HasPrefix(key, "named ") })
	for i, b := range builders {
		b.palette = palette{sharedGroups[i], sharedLayers[i]}
	}
}

func (b *builder) groupColumn() string {
	for _, l := range b.layers {
		if l.by != "" {
			return l.by
		}
	}
	return ""
}

// pool replaces each list by the union of all that are linked to it, through items in common that count.
func pool(lists [][]string, counts func(i, j int, item string) bool) [][]string {
	set := make([]int, len(lists))
	for i := range lists {
		set[i] = i
		for j := range i {
			linked := slices.ContainsFunc(lists[i], func(item string) bool {
				return slices.Contains(lists[j], item) && counts(i, j, item)
			})
			for k, from := 0, set[i]; linked && k <= i; k++ {
				if set[k] == from {
					set[k] = set[j]
				}
			}
		}
	}
	unions := make([][]string, len(lists))
	for i, list := range lists {
		unions[set[i]] = union(unions[set[i]], list)
	}
	pooled := make([][]string, len(lists))
	for i := range lists {
		pooled[i] = unions[set[i]]
	}
	return pooled
}

func union(all, more []string) []string {
	for _, item := range more {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}
