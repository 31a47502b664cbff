package script

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// Format is the version of saved files that this program writes, and the newest that it reads.
	Format = 1
	// MaxFileBytes is the size of the largest script that is read.
	MaxFileBytes = 16 << 20

	outputMark = "// Output:"
	errorMark  = "// Error:"
)

// A File is a script, with whatever results were recorded in it.
type File struct {
	Saved bool // whether it starts with the line that gives its format and seed
	Seed  int
	Steps []Step
	Below string // the comments after the last entry
}

// A Step is an entry and its recorded result. Its Above holds only the user's own comments.
type Step struct {
	Entry
	Result Result
}

// A Result is what an entry showed and how it failed, as a Recorder writes them.
type Result struct {
	Output string `json:",omitempty"`
	Error  string `json:",omitempty"` // "" if it did not fail
}

// ReadSource returns the text of a script's file, which may be UTF-16 or have a byte order mark.
func ReadSource(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxFileBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(text) > MaxFileBytes:
		return "", fmt.Errorf("%s is larger than the limit of %d MB for a script; load data with the read package", path, MaxFileBytes>>20)
	case slices.Contains(text, 0):
		return "", fmt.Errorf("%s is not a script: it holds zero bytes, which plain text does not", path)
	case !slices.Contains(text, '\n'): // with only CR line ends, an opening comment would swallow the script
		return strings.ReplaceAll(string(text), "\r", "\n"), nil
	}
	return string(text), nil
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
		if format, err := strconv.Atoi(header[1]); err != nil || format > Format {
			return File{}, fmt.Errorf("it was saved in format %s, and this cogpad reads formats up to %d; install a newer cogpad", header[1], Format)
		}
		var err error
		if file.Seed, err = strconv.Atoi(seedField.ReplaceAllString(header[2], "$1")); err != nil {
			return File{}, fmt.Errorf("its header is %q, but should be like %q", strings.TrimSpace(header[0]), strings.TrimSpace(headerFor(1)))
		}
		file.Saved, gaps[0] = true, strings.Replace(gaps[0], header[0], "", 1)
	}
	for i, entry := range entries {
		entry.Above = gaps[i]
		step := Step{Entry: entry}
		step.Result, gaps[i+1] = cutResult(gaps[i+1], file.Saved)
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
		_, rest := cutResult(above, false)
		if rest == above {
			return above
		}
		above = rest
	}
}

// cutResult takes a recorded result off the start of the comments below an entry.
// Text on a mark's own line counts only in a saved file: elsewhere it is prose.
func cutResult(comments string, saved bool) (Result, string) {
	output, rest, _ := cutBlock(comments, outputMark, saved)
	failure, rest, failed := cutBlock(rest, errorMark, saved)
	if failed && failure == "" {
		failure = noMessage
	}
	return Result{output, failure}, rest
}

func cutBlock(comments, mark string, saved bool) (text, rest string, found bool) {
	first, rest, _ := strings.Cut(strings.TrimLeft(comments, " \t\n"), "\n")
	inline, found := strings.CutPrefix(first, mark)
	if inline = strings.TrimSpace(inline); !found || inline != "" && !saved {
		return "", comments, false
	}
	var lines []string
	if inline != "" {
		lines = append(lines, inline)
	}
	for {
		line, after, _ := strings.Cut(rest, "\n")
		line = strings.Trim(line, " \t")
		if !strings.HasPrefix(line, "//") || line == errorMark {
			return strings.TrimRight(strings.Join(lines, "\n"), "\n"), rest, true
		}
		lines, rest = append(lines, strings.TrimPrefix(line[2:], " ")), after
	}
}

// String is the result as the comments of a saved file.
func (r Result) String() string {
	var text strings.Builder
	for _, block := range [][2]string{{outputMark, r.Output}, {errorMark, r.Error}} {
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
		if afterResult && comments != "" && strings.TrimSpace(comments[:strings.Index(comments, "\n")+1]) != "" {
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
