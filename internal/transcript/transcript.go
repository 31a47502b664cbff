// Package transcript reads the sessions that the manual's pages show in their cogpad blocks.
package transcript

import (
	"regexp"
	"strings"
)

// A Part is a stretch of a page: prose, or entries with what they show.
type Part struct {
	Prose string
	Input string // without its prompts
	Shown string
}

var block = regexp.MustCompile("(?ms)^```cogpad\n(.*?)^```\n?")

// Split cuts a page into parts. A part with Input ends at the first entry that shows something.
func Split(page string) (parts []Part) {
	end := 0
	for _, at := range block.FindAllStringSubmatchIndex(page, -1) {
		parts = append(parts, Part{Prose: page[end:at[0]]}, Part{})
		continues := false
		for line := range strings.Lines(page[at[2]:at[3]]) {
			starts := strings.HasPrefix(line, "» ")
			if starts && parts[len(parts)-1].Shown != "" {
				parts = append(parts, Part{})
			}
			last := &parts[len(parts)-1]
			if continues = starts || continues && strings.HasPrefix(line, "…"); continues {
				last.Input += strings.TrimPrefix(string([]rune(line)[1:]), " ")
			} else {
				last.Shown += line
			}
		}
		end = at[1]
	}
	return append(parts, Part{Prose: page[end:]})
}
