package script

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// Format is the version of saved files that this program writes, and the newest that it reads.
	// Format 1 records no files, and lets blank lines stand between an entry and its result.
	Format = 2
	// UsualSeed is the seed of a session that is given none.
	UsualSeed = 1

	filesMark  = "// Files:"
	outputMark = "// Output:"
	errorMark  = "// Error:"
)

// A File is a script, with whatever results were recorded in it.
type File struct {
	Format int // from the line that gives it and the seed; 0 if there is none
	Seed   int
	Steps  []Step
	Below  string // the comments after the last entry
}

// Saved reports whether the file was written by cogpad.
func (f File) Saved() bool { return f.Format > 0 }

// A Step is an entry and its recorded result. Its Above holds only the user's own comments.
type Step struct {
	Entry
	Result Result
	File   string // where it comes from, if that is not the script itself
	Alone  bool   // whether it is known not to continue the line above it
}

// A Result is what an entry touched, what it showed and how it failed.
type Result struct {
	Files  string `json:",omitempty"` // a line for each
	Output string `json:",omitempty"`
	Error  string `json:",omitempty"` // "" if it did not fail
}

var (
	headerLine = regexp.MustCompile(`(?m)^[ \t]*// ?cogpad (\d+)(,.*|[ \t]*)\n`)
	seedField  = regexp.MustCompile(`^,\s*seed (-?\d+)\s*$`)
)

// Parse reads a script or a saved session.
func Parse(source string) (File, error) {
	entries, below := split(source)
	gaps := make([]string, 0, len(entries)+1)
	for _, entry := range entries {
		gaps = append(gaps, entry.Above)
	}
	gaps = append(gaps, below)

	var file File
	if header := headerLine.FindStringSubmatch(gaps[0]); header != nil {
		var err error
		if file.Format, err = strconv.Atoi(header[1]); err != nil || file.Format > Format {
			return File{}, fmt.Errorf("it was saved in format %s, and this cogpad reads formats up to %d; "+
				"install a newer cogpad", header[1], Format)
		}
		if file.Seed, err = strconv.Atoi(seedField.ReplaceAllString(header[2], "$1")); err != nil {
			return File{}, fmt.Errorf("its header is %q, but should be like %q", strings.TrimSpace(header[0]),
				strings.TrimSpace(headerFor(1)))
		}
		file.Format, gaps[0] = max(file.Format, 1), strings.Replace(gaps[0], header[0], "", 1)
	}
	for i, entry := range entries {
		entry.Above = gaps[i]
		step := Step{Entry: entry}
		step.Result, gaps[i+1] = cutResult(gaps[i+1], file.Format)
		file.Steps = append(file.Steps, step)
	}
	file.Below = gaps[len(entries)]
	return file, nil
}

func headerFor(seed int) string { return fmt.Sprintf("// cogpad %d, seed %d\n", Format, seed) }

// Comments returns the user's own comments in an entry's Above: those that are no header or result.
func Comments(above string) string {
	above = headerLine.ReplaceAllString(above, "")
	for {
		_, rest := cutResult(above, 0)
		if rest == above {
			return above
		}
		above = rest
	}
}

// cutResult takes a recorded result off the start of the comments below an entry.
func cutResult(comments string, format int) (r Result, rest string) {
	rest = comments
	if files, after, _ := cutBlock(rest, filesMark, format); format != 1 && listsFiles.MatchString(files) {
		r.Files, rest = files, after
	}
	r.Output, rest, _ = cutBlock(rest, outputMark, format)
	failure, rest, failed := cutBlock(rest, errorMark, format)
	if failed {
		r.Error = cmp.Or(failure, noMessage)
	}
	return r, rest
}

// listsFiles tells a record from prose under the same heading.
var listsFiles = regexp.MustCompile(
	`\A(?:(?:read|missing|found|sized|listed|matched|made|kept|removed|writing|wrote) .*\n?)+\z`)

// cutBlock counts text on a mark's own line only in a saved file: elsewhere it is prose.
func cutBlock(comments, mark string, format int) (text, rest string, found bool) {
	skipped := " \t"
	if format == 1 {
		skipped += "\n"
	}
	first, rest, _ := strings.Cut(strings.TrimLeft(comments, skipped), "\n")
	inline, found := strings.CutPrefix(first, mark)
	if inline = strings.TrimSpace(inline); !found || inline != "" && format == 0 {
		return "", comments, false
	}
	var lines []string
	if inline != "" {
		lines = append(lines, inline)
	}
	for {
		line, after, _ := strings.Cut(rest, "\n")
		line = strings.Trim(line, " \t")
		if !strings.HasPrefix(line, "//") || line == errorMark || line == outputMark && mark == filesMark {
			return strings.TrimRight(strings.Join(lines, "\n"), "\n"), rest, true
		}
		lines, rest = append(lines, strings.TrimPrefix(line[2:], " ")), after
	}
}

// String is the result as the comments of a saved file.
func (r Result) String() string {
	var text strings.Builder
	for _, block := range [][2]string{{filesMark, r.Files}, {outputMark, r.Output}, {errorMark, r.Error}} {
		if block[1] != "" {
			text.WriteString(block[0] + "\n" + Commented(block[1]))
		}
	}
	return text.String()
}

// Commented returns text with each line turned into a comment.
func Commented(text string) string {
	var comments strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		comments.WriteString(strings.TrimRight("// "+line, " ") + "\n")
	}
	return comments.String()
}

// String is the text of the saved file.
func (f File) String() string {
	var text strings.Builder
	// A blank line keeps the user's comments from being read as part of a result.
	afterResult := false
	writeComments := func(comments string) {
		first, _, _ := strings.Cut(comments, "\n")
		if _, rest := cutResult(comments, Format); strings.TrimSpace(first) != "" && (afterResult || rest != comments) {
			text.WriteString("\n")
		}
		text.WriteString(comments)
	}
	steps := slices.Clone(f.Steps)
	if len(steps) > 0 && strings.HasPrefix(steps[0].Above, "#!") {
		shebang, rest, _ := strings.Cut(steps[0].Above, "\n")
		text.WriteString(shebang + "\n")
		steps[0].Above = rest
	}
	text.WriteString(headerFor(f.Seed))
	for _, step := range steps {
		writeComments(step.Above)
		text.WriteString(step.Source + "\n" + step.Result.String())
		afterResult = step.Result != Result{}
	}
	writeComments(f.Below)
	return text.String()
}
