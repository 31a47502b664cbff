package batch

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"cogpad/repl/journal"
	"cogpad/repl/sandbox"
	"cogpad/repl/script"
	"cogpad/stdlib/disk"
	"cogpad/stdlib/host"
)

var relativeImport = regexp.MustCompile(`(?ms)^\s*import\b.*?"(\.\.?(?:/[^"]*)?)"`)

// Compose returns a session as a file to be saved at path, and any reasons why its replay may differ.
func Compose(path string, session *sandbox.Session) (file script.File, warnings []string) {
	settings, records := session.Settings(), slices.Clone(session.Records())
	last := -1 // the last record that is saved as an entry
	for i, record := range records {
		if record.LeftOut == "" && record.Folders < len(settings.Allow) &&
			strings.Contains(record.Result.Error, "--allow") {
			records[i].LeftOut, records[i].NoEffect = "it was refused a folder before :allow", true
		} else if record.LeftOut == "" {
			last = i
		}
	}
	file = script.File{Format: script.Format, Seed: settings.Seed}
	var comments string
	var gaps []string
	for i, result := range results(records) {
		record := records[i]
		if comments += record.Comments; record.LeftOut == "" {
			file.Steps = append(file.Steps, script.Step{
				Entry: script.Entry{Source: record.Entry.Source, Above: comments}, Result: result,
			})
			comments = ""
			continue
		}
		wrote := slices.ContainsFunc(record.Touches, func(t disk.Touch) bool { return !t.IsInput() })
		gap := !record.NoEffect && (i < last || wrote)
		if gap {
			gaps = append(gaps, sandbox.Quote(record.Entry.Source))
		}
		if !strings.HasSuffix(comments, "\n\n") {
			comments += "\n"
		}
		comments += script.LeftOut(record.Entry.Source, record.LeftOut, gap) + "\n"
	}
	file.Below = comments + session.Notes()
	if len(gaps) > 0 {
		named := english.WordSeries(gaps[:min(len(gaps), 3)], "and")
		warnings = append(warnings, named+" did not finish, and the file has that only as a comment; "+
			"a replay may differ, and a run will not replace the files that this session wrote")
	}
	return file, append(warnings, caveats(path, settings, records)...)
}

// caveats are the reasons, apart from entries that did not finish, why a replay of the records may differ.
func caveats(path string, settings journal.Settings, records []journal.Record) (warnings []string) {
	warn := func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !slices.Contains(warnings, text) {
			warnings = append(warnings, text)
		}
	}
	var inputs disk.Inputs
	random := host.Position{Seed: settings.Seed}
	for _, record := range records {
		if match := relativeImport.FindStringSubmatch(record.Entry.Source); match != nil &&
			!sameFolder(path, record.Entry.File) {
			warn("the saved file will look for %q beside itself, which is not where this session found it", match[1])
		}
		for _, t := range record.Touches {
			if t.IsInput() && t.Kind != disk.Dated && t.Kind != disk.Sized && inputs.Contradicts(t) {
				warn("%s changed during this session, and a replay will see only one version; "+
					"cogpad replay --update records the results of that one", t.Path)
			}
			inputs.Add(t)
		}
		if record.Draws > 0 && record.Random != random {
			warn("this session joins two that each drew random numbers, and a replay will draw others")
		} else if record.Draws > 0 {
			random = record.RandomAfter()
		}
	}
	if len(settings.Allow) > 0 {
		warn("a file cannot allow itself a folder, so its replay may need --allow %s",
			strings.Join(settings.Allow, " --allow "))
	}
	return warnings
}

func sameFolder(a, b string) bool {
	a, _ = filepath.Abs(filepath.Dir(a))
	b, _ = filepath.Abs(filepath.Dir(b))
	return a == b
}

// WriteFile gives the file at path its new text, whole or not at all.
func WriteFile(path, text string) error {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder; name a file, as in %s", path, filepath.Join(path, "session.cog"))
	}
	folder, err := disk.Open(disk.Config{Dir: filepath.Dir(path)})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	defer folder.Close()
	return folder.Replace(filepath.Base(path), func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}, nil)
}
