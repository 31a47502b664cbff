package script

import "regexp"

// LeftOut returns an entry that did not finish as a comment, which says why. If later entries may depend on what it
// did, the comment marks a gap.
func LeftOut(source, why string, gap bool) string {
	if gap {
		return Commented("Left out (" + why + "):\n" + source)
	}
	return Commented("Left out (" + why + "), with no effect:\n" + source)
}

var (
	gapLine = regexp.MustCompile(`(?m)^// Left out \(.*\):[ \t]*$`)
	// Format 1 marks every entry alike, and only those that were stopped left their work to later ones.
	formatOneGapLine = regexp.MustCompile(`(?m)^// Left out \(it (?:timed out|was interrupted)\):[ \t]*$`)
)

// Gap returns the first comment that stands for work which the session had, and which a run of the file lacks.
func (f File) Gap() (comment string, found bool) {
	mark := gapLine
	if f.Format == 1 {
		mark = formatOneGapLine
	}
	for _, step := range f.Steps {
		if comment = mark.FindString(step.Above); comment != "" {
			return comment, true
		}
	}
	comment = mark.FindString(f.Below)
	return comment, comment != ""
}
