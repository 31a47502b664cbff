// Package eprime reads the text log that E-Prime writes beside its .edat file.
package eprime

import (
	"fmt"
	"strconv"
	"strings"

	"cogpad/stdlib/read/internal/grid"
	"cogpad/stdlib/read/internal/source"
)

// IsLog reports whether a text starts as a log does.
func IsLog(start string) bool { return strings.HasPrefix(start, "*** Header Start ***") }

// A frame is what E-Prime logs of one session, block or trial.
type frame struct {
	level, line int
	entries     [][2]string
	parent      *frame
	hasChildren bool
}

// Table makes a row of each innermost frame, with the values of the frames
// around it and of the header. Where levels share a name, the innermost keeps
// it and the others add their level's, as in Procedure[Block].
func Table(in source.File, text string) (grid.Table, error) {
	header, frames := readFrames(in, text)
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
	g := grid.New(in)
	for _, leaf := range frames {
		if leaf.hasChildren {
			continue
		}
		if err := g.AddRow(leaf.line); err != nil {
			return grid.Table{}, err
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
				g.Put(name, entry[1], false) // the session's frame repeats the header
			}
		}
	}
	if len(g.Lines) == 0 {
		return grid.Table{}, in.Errorf("there is no table: this E-Prime log has no frames")
	}
	return g.Table('\t')
}

// readFrames relies on a frame being logged when it ends, after those within it.
func readFrames(in source.File, text string) (header *frame, frames []*frame) {
	header = &frame{}
	var orphans []*frame
	open, level := header, 0
	for number := 1; text != ""; number++ {
		var line string
		line, text = source.CutLine(text)
		name, value, isEntry := strings.Cut(line, ":")
		switch name, value = source.Trim(name), source.Trim(value); {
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
		in.WarnAt(open.line, "the log ends inside this frame, which is left out")
	}
	return header, frames
}
