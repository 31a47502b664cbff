package read

import (
	"fmt"
	"strconv"
	"strings"

	"cogpad/stdlib/internal/column"
)

const ePrimeHeaderStart = "*** Header Start ***"

// A frame is what E-Prime logs of one session, block or trial.
type frame struct {
	level, line int
	entries     [][2]string
	parent      *frame
	hasChildren bool
}

// ePrimeLog makes a row of each innermost frame, with the values of the frames
// around it and of the header. Where levels share a name, the innermost keeps
// it and the others add their level's, as in Procedure[Block].
func (in input) ePrimeLog(text string) ([]column.Column, error) {
	header, frames := in.ePrimeFrames(text)
	var levelNames []string
	deepest := map[string]int{}
	for _, entry := range header.entries {
		if entry[0] == "LevelName" {
			levelNames = append(levelNames, entry[1])
		}
	}
	for _, f := range frames {
		for _, entry := range f.entries {
			deepest[entry[0]] = max(deepest[entry[0]], f.level)
		}
	}
	g := in.newKeyedGrid()
	for _, leaf := range frames {
		if leaf.hasChildren {
			continue
		}
		if err := g.addRow(leaf.line); err != nil {
			return nil, err
		}
		for f := leaf; f != nil; f = f.parent {
			for _, entry := range f.entries {
				name := entry[0]
				switch level := max(f.level, 1); {
				case name == "LevelName":
					continue
				case level < deepest[name] && level <= len(levelNames):
					name = fmt.Sprintf("%s[%s]", name, levelNames[level-1])
				case level < deepest[name]:
					name = fmt.Sprintf("%s[%d]", name, level)
				}
				g.put(name, entry[1], false) // the session's frame repeats the header
			}
		}
	}
	if len(g.lines) == 0 {
		return nil, in.errorf("there is no table: this E-Prime log has no frames")
	}
	return g.columns('\t')
}

// ePrimeFrames relies on a frame being logged when it ends, after those within it.
func (in input) ePrimeFrames(text string) (header *frame, frames []*frame) {
	header = &frame{}
	var orphans []*frame
	open, level := header, 0
	for number := 1; text != ""; number++ {
		var line string
		line, text = cutLine(text)
		name, value, isEntry := strings.Cut(line, ":")
		switch name, value = trim(name), trim(value); {
		case name == "*** LogFrame Start ***":
			open = &frame{level: level, line: number, parent: header}
		case name == "*** LogFrame End ***" && open != nil && open != header:
			for n := len(orphans); n > 0 && orphans[n-1].level > open.level; n-- {
				orphans[n-1].parent, open.hasChildren, orphans = open, true, orphans[:n-1]
			}
			frames, orphans, open = append(frames, open), append(orphans, open), nil
		case name == "*** Header End ***":
			open = nil
		case open != nil && isEntry:
			open.entries = append(open.entries, [2]string{name, value})
		case name == "Level":
			level, _ = strconv.Atoi(value) // a frame with no level stands alone
			level = min(max(level, 0), 10)
		}
	}
	if open != nil && open != header {
		in.warnAt(open.line, "the log ends inside this frame, which is left out")
	}
	return header, frames
}
